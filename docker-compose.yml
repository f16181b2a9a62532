# Put POSTGRES_PASSWORD='...' in a file named .env beside this one, then:
#
#   docker compose up -d                    the server and Postgres
#   docker compose --profile caddy up -d    with HTTPS; set GAMMOND_PUBLIC_URL=https://your.domain
#   docker compose --profile workers up -d  with a separate analysis worker
#
# Further settings and ports go in a docker-compose.override.yml.

x-gammond: &gammond
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local # rotates, so that logs cannot fill the disk

x-database: &database
  GAMMOND_DATABASE_URL: postgresql://gammond@postgres/gammond
  # Kept out of the URL, where characters such as @ and / would need escaping.
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?choose a database password and put it in .env}

services:
  server:
    <<: *gammond
    environment:
      <<: *database
      GAMMOND_PUBLIC_URL:
      GAMMOND_SMTP_URL:
      GAMMOND_MAIL_FROM:
      GAMMOND_TRUSTED_PROXIES: 172.29.43.2/32 # Caddy
    ports:
      - "4321:4321"
      # Plain HTTP stays on this machine unless HTTP_ADDRESS=0.0.0.0 opens it.
      - "${HTTP_ADDRESS:-127.0.0.1}:8080:8080"
    volumes:
      - data:/data # scheduled backups
    ulimits:
      nofile: 65536
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    logging: *logging
    environment:
      POSTGRES_USER: gammond
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image's first-run set-up listens on the Unix socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gammond]
      interval: 5s
      retries: 12

  caddy:
    profiles: [caddy]
    image: caddy:2
    command:
      - sh
      - -c
      # Caddy would take a final slash to mean that one path only.
      - GAMMOND_PUBLIC_URL=$${GAMMOND_PUBLIC_URL%/} exec caddy run --config /etc/caddy/Caddyfile
    restart: unless-stopped
    logging: *logging
    environment:
      GAMMOND_PUBLIC_URL: ${GAMMOND_PUBLIC_URL:-https://localhost}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy:/data
    networks:
      default:
        ipv4_address: 172.29.43.2
    depends_on: [server]

  worker:
    <<: *gammond
    profiles: [workers]
    command: [gammond, worker]
    environment: *database
    healthcheck:
      disable: true # the image's check is of the HTTP port, which a worker lacks
    depends_on:
      server:
        condition: service_healthy # the server migrates the database

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.43.0/24
          gateway: 172.29.43.1
          ip_range: 172.29.43.128/25 # so that no other container is given Caddy's address

volumes:
  caddy:
  data:
  postgres:
