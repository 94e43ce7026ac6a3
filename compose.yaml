# The service with its two stores: see docs/install.md.
services:
  ragtrial:
    build: .
    # To serve a spec of your own, mount it in /work and name it after `serve`.
    command: [serve, --listen, "0.0.0.0:8000"]
    environment:
      RAGTRIAL_KEYS: ${RAGTRIAL_KEYS:?set it to TENANT=KEY}
      RAGTRIAL_DATABASE: postgres://ragtrial:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/ragtrial
      RAGTRIAL_REDIS: redis://redis
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["models:/models"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8000/ready"]
      # The first start downloads the models.
      start_period: 10m
    restart: unless-stopped

  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: ragtrial
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to letters and digits}
    volumes: ["audit:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, ragtrial]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:8
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  audit:
  models:
