# Put POSTGRES_PASSWORD='...' in a file named .env beside this one, then:
#
#   docker compose up -d                    the server and Postgres
#   docker compose --profile caddy up -d    with HTTPS; set GAMMOND_PUBLIC_URL=https://your.domain
#   docker compose --profile workers up -d  with a separate analysis worker
#
# The profile cluster runs gateways, hosts and lobbies in place of the server and its Caddy. It needs
# NATS_PASSWORD and SINGLE_SERVER=0 in .env: see "Several machines" in docs/hosting.md.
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

x-site: &site
  <<: *database
  GAMMOND_PUBLIC_URL:
  GAMMOND_SMTP_URL:
  GAMMOND_MAIL_FROM:
  GAMMOND_TRUSTED_PROXIES: 172.29.43.2/32 # Caddy

x-lobby: &lobby
  <<: *gammond
  profiles: [cluster]
  command: [gammond, serve, --role, lobby]
  environment:
    <<: *site
    GAMMOND_NATS_URL: nats://gammond:${NATS_PASSWORD:-}@nats:4222
    GAMMOND_PROXY_PROTOCOL_FROM: 172.29.43.3/32 # HAProxy
  volumes:
    - data:/data # scheduled backups
  ulimits:
    nofile: 65536
  depends_on:
    postgres:
      condition: service_healthy
    nats:
      condition: service_healthy

x-host: &host
  <<: *lobby
  command: [gammond, serve, --role, host]
  healthcheck:
    # Ready, not merely alive, so that `up --wait` can pace an upgrade.
    test:
      - CMD-SHELL
      - >-
        no_proxy=127.0.0.1 python -c "from urllib.request import urlopen;
        urlopen('http://127.0.0.1:$$GAMMOND_HTTP_PORT/readyz', timeout=3)"

x-gateway: &gateway
  <<: *host
  command: [gammond, serve, --role, gateway]

services:
  server:
    <<: *gammond
    deploy:
      replicas: ${SINGLE_SERVER:-1} # a profile can add services, but cannot take one away
    environment: *site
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

  caddy: &caddy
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

  # Whichever lobby starts second stands by.
  lobby-1: *lobby
  lobby-2: *lobby
  host-1: *host
  host-2: *host
  gateway-1: *gateway
  gateway-2: *gateway

  nats:
    profiles: [cluster]
    image: nats:2-alpine
    # The whole cluster waits for this service, so a wrong .env starts none of it.
    command:
      - sh
      - -c
      - |
        refuse() { echo "The profile cluster needs $$1 in .env." >&2; exit 1; }
        [ "$$SINGLE_SERVER" = 0 ] || refuse SINGLE_SERVER=0
        case $$NATS_PASSWORD in
          "" | *[!A-Za-z0-9]*) refuse "a NATS_PASSWORD of letters and digits" ;;
        esac
        QUOTED_PASSWORD="'$$NATS_PASSWORD'" exec nats-server --config /etc/nats/gammond.conf
    restart: unless-stopped
    logging: *logging
    environment:
      NATS_PASSWORD: ${NATS_PASSWORD:-}
      SINGLE_SERVER: ${SINGLE_SERVER:-1}
    volumes:
      - ./deploy/nats.conf:/etc/nats/gammond.conf:ro
    healthcheck:
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8222/healthz"]
      interval: 5s

  web-balancer:
    <<: *caddy
    profiles: [cluster]
    environment:
      GAMMOND_PUBLIC_URL: ${GAMMOND_PUBLIC_URL:-https://localhost}
      UPSTREAM: gateway-1:8080 gateway-2:8080
      BALANCE: gateways
    depends_on: [gateway-1, gateway-2]

  telnet-balancer:
    profiles: [cluster]
    image: haproxy:3.2
    restart: unless-stopped
    logging: *logging
    stop_signal: SIGTERM # the image's own signal waits for every player to leave
    ports:
      - "4321:4321"
    volumes:
      - ./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ulimits:
      nofile: 65536
    networks:
      default:
        ipv4_address: 172.29.43.3
    depends_on: [gateway-1, gateway-2]

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.43.0/24
          gateway: 172.29.43.1
          ip_range: 172.29.43.128/25 # so that no other container is given a proxy's address

volumes:
  caddy:
  data:
  postgres:
