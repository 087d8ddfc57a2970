# Neo4j and the API, both reachable from this machine only. There is no default password:
#   echo "NEO4J_PASSWORD=$(openssl rand -hex 16)" > .env && docker compose up
name: dancekg

x-neo4j: &neo4j
  NEO4J_URI: bolt://neo4j:7687
  NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD, of 8 characters or more, in .env}
  DANCEKG_ORIGINS: ${DANCEKG_ORIGINS:-}
  YOUTUBE_API_KEY: ${YOUTUBE_API_KEY:-}

x-app: &app
  build: .
  restart: unless-stopped
  init: true
  depends_on:
    neo4j:
      condition: service_healthy
  environment: *neo4j
  ports:
    - 127.0.0.1:8000:8000
  volumes:
    - workspace:/workspace
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
    interval: 10s
    timeout: 15s
    start_period: 60s

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD, of 8 characters or more, in .env}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      # Keeps Neo4j Browser from loading anything from another machine.
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none';
        connect-src 'self' ws://127.0.0.1:* ws://localhost:*
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 30

  app: *app

  # In place of `app`, with the NVIDIA Container Toolkit: docker compose --profile gpu up app-gpu
  app-gpu:
    <<: *app
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  # In place of `app`, with POSTGRES_PASSWORD in .env: docker compose --profile replicas up replica
  replica:
    <<: *app
    profiles: [replicas]
    deploy:
      replicas: 2
    depends_on:
      neo4j:
        condition: service_healthy
      postgres:
        condition: service_healthy
    environment:
      <<: *neo4j
      DANCEKG_STATE_URL: postgresql://dancekg@postgres/dancekg
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
    ports:
      - 127.0.0.1:8001-8008:8000

  postgres:
    image: postgres:17
    profiles: [replicas]
    restart: unless-stopped
    environment:
      POSTGRES_USER: dancekg
      # The image refuses to start without one.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - state:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=dancekg]
      interval: 5s
      timeout: 5s
      retries: 30

volumes:
  graph:
  state:
  workspace:
