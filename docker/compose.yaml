name: termbank

x-termbank: &termbank
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args: &mirrors
      IMAGES: ${IMAGES:-docker.io/library}
      PIP_INDEX_URL: ${PIP_INDEX_URL:-https://pypi.org/simple}
      TERMBANK_TORCH_INDEX: ${TERMBANK_TORCH_INDEX:-https://download.pytorch.org/whl/cpu}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgresql://termbank@postgres/termbank
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    REDIS_URL: redis://redis:6379/0
    TERMBANK_URL: ${TERMBANK_URL:-http://127.0.0.1:${TERMBANK_PORT:-8000}}
    TERMBANK_TIME_ZONE: ${TERMBANK_TIME_ZONE:-UTC}
    # A proxy on the host arrives from Docker's gateway, whose address varies. The port is open on loopback only.
    TERMBANK_PROXY: "*"
    # With no value here, each is passed on only if docker/.env or the shell sets it.
    TERMBANK_FILES:
    HF_ENDPOINT:
    HF_TOKEN:
    HF_HUB_OFFLINE:
    MCGNN_ALIGNER:
    MCGNN_CONFIG:
    MCGNN_ENCODER:
    MCGNN_PARSERS:
    MCGNN_PARSERS_MIRROR:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_SESSION_TOKEN:
    AWS_DEFAULT_REGION:
    AWS_ENDPOINT_URL:
    AWS_ENDPOINT_URL_S3:
    AWS_CA_BUNDLE:
    AWS_S3_ADDRESSING_STYLE:
  volumes:
    - home:/data
    - cache:/cache
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

x-health: &health
  interval: 30s
  timeout: 20s
  retries: 3
  start_period: 60s

services:
  web:
    <<: *termbank
    command: serve --host 0.0.0.0 --port 8000 --no-worker
    ports:
      - 127.0.0.1:${TERMBANK_PORT:-8000}:8000
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]

  worker:
    <<: *termbank
    command: worker --queues ${WORKER_QUEUES:-default gpu}
    healthcheck: &working
      <<: *health
      test: [CMD, termbank, doctor, --strict, --only, broker, workers]

  gpu-worker:
    <<: *termbank
    profiles: [gpu]
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        <<: *mirrors
        TORCH: cuda
    command: worker --queues gpu
    healthcheck: *working
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  beat:
    <<: *termbank
    command: beat
    healthcheck:
      <<: *health
      test: [CMD, termbank, doctor, --strict, --only, scheduler]

  postgres:
    image: ${IMAGES:-docker.io/library}/postgres:15-bookworm
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: termbank
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the temporary server of the first start does not answer.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, termbank]
      interval: 5s
      retries: 12

  redis:
    image: ${IMAGES:-docker.io/library}/redis:7-bookworm
    restart: unless-stopped
    command: [redis-server, --save, ""]  # the database is the record of jobs
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 12

volumes:
  cache:
  database:
  home:
