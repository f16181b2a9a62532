FROM python:3.11-slim

WORKDIR /usr/src/gammond
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY migrations migrations
COPY server server
RUN pip install --no-cache-dir --constraint constraints.txt .

RUN useradd --uid 10001 --create-home --home-dir /data gammond
USER 10001
WORKDIR /data

# Without GAMMOND_DATABASE_URL the server keeps a SQLite file in this volume.
VOLUME /data
ENV XDG_DATA_HOME=/data GAMMOND_HOST=0.0.0.0 GAMMOND_TELNET_PORT=4321 GAMMOND_HTTP_PORT=8080
EXPOSE 4321 8080

HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD no_proxy=127.0.0.1 python -c "from urllib.request import urlopen; \
        urlopen('http://127.0.0.1:$GAMMOND_HTTP_PORT/healthz', timeout=3)"
CMD ["gammond", "serve"]
