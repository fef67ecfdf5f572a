# testsift and its database. Put both secrets in .env, and keep that file:
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" >> .env
#   echo "TESTSIFT_ADMIN_KEY=$(openssl rand -hex 24)" >> .env
#   docker compose up --build
name: testsift

services:
  testsift:
    build: .
    environment:
      DATABASE_URL: postgres://testsift@postgres/testsift
      # Apart from the URL, so that the password needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a long random string}
      TESTSIFT_ADMIN_KEY: ${TESTSIFT_ADMIN_KEY:?set it to a long random string}
    ports:
      # Loopback only: the service speaks plain HTTP, so other hosts should come through a proxy.
      - 127.0.0.1:8080:8080
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped

  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: testsift
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a long random string}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    command: >-
      postgres -c shared_buffers=256MB -c wal_buffers=4MB -c max_wal_size=2GB
      -c max_connections=200 -c jit=off
    shm_size: 256mb
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the image's set-up first runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=testsift]
      interval: 2s
      timeout: 3s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
