# Redis and four workers. Untried: no Docker engine has run it.
# VERDURE_REDIS_PASSWORD=... docker compose -f examples/farm/compose.yaml up --build
services:
  redis:
    image: redis:7
    command: [redis-server, --save, "", --requirepass, "${VERDURE_REDIS_PASSWORD:?choose a password}"]
    ports: ["127.0.0.1:6379:6379"]
  worker:
    build: { context: ../.., dockerfile: examples/farm/Dockerfile }
    command: [worker, --redis, "redis://redis:6379", --threads, "2"]
    environment: [VERDURE_REDIS_PASSWORD]
    depends_on: [redis]
    restart: on-failure
    deploy: { replicas: 4 }
