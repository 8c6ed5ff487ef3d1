# Hearthroll on PostgreSQL. From the project's root, with POSTGRES_PASSWORD in .env:
#   docker compose -p hearthroll --env-file .env -f deploy/compose.postgres.yaml up -d --build
services:
  bot:
    extends:
      file: compose.yaml
      service: bot
    environment:
      DATABASE_URL: postgresql://hearthroll:${POSTGRES_PASSWORD:?set it in .env}@postgres/hearthroll
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: hearthroll
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      # From version 18 on, the image keeps its data elsewhere.
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hearthroll]
      interval: 5s
      retries: 12
    restart: unless-stopped
    logging:
      driver: local

volumes:
  data:
    name: hearthroll-data
  postgres:
    name: hearthroll-postgres
