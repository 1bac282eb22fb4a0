# Put POSTGRES_PASSWORD (letters and digits), and any of Plenum's variables, in .env. See docs/deployment.md.
name: plenum

x-plenum: &plenum
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://plenum:${POSTGRES_PASSWORD:?Set it in .env}@postgres/plenum
    REDIS_URL: redis://redis/0
  volumes: [data:/data]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *plenum
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 1m
  worker:
    <<: *plenum
    command: [worker, --queues, "reading,runs,exports"]
  local:
    <<: *plenum
    command: [worker, --queues, local]
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: plenum
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    # Otherwise a failed statement is logged with the bill's words in it.
    command: [-c, log_min_error_statement=panic, -c, log_error_verbosity=terse, -c, max_connections=300]
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, plenum]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped

volumes:
  data:
  database:
