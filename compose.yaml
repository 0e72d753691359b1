# Mapwright on PostgreSQL and an S3 bucket, with separate workers. docs/cluster.md has the steps.
x-mapwright: &mapwright
  build: .
  restart: unless-stopped
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    DATABASE_URL: postgres://mapwright:${POSTGRES_PASSWORD:?}@postgres/mapwright
    STORE_URL: ${STORE_URL:?}
    MAPWRIGHT_SECRET: ${MAPWRIGHT_SECRET:?}
    MAPWRIGHT_URL:
    TRINO_URL:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_REGION:
    AWS_ENDPOINT_URL:

services:
  web:
    <<: *mapwright
    command: serve --host 0.0.0.0 --no-jobs
    ports:
      - 127.0.0.1:4280:4280

  worker:
    <<: *mapwright
    command: worker --port 4280
    deploy:
      replicas: 2

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: mapwright
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U mapwright
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql

volumes:
  postgres:
