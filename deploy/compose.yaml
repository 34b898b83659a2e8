# Two kiledger processes on PostgreSQL and NATS. docs/operating.md says how to make the .env file
# of passwords, without which nothing starts.
name: kiledger

x-kiledger: &kiledger
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  command: [serve]
  environment:
    KILEDGER_STORE: postgresql://kiledger:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/kiledger
    KILEDGER_NATS: nats://kiledger:${NATS_KILEDGER_PASSWORD:?set it in .env}@nats:4222
    KILEDGER_ADMIN_TOKEN: ${KILEDGER_ADMIN_TOKEN:?set it in .env}
    KILEDGER_RATE_LIMIT: ${KILEDGER_RATE_LIMIT:-200}
    KILEDGER_CORS_ORIGINS: ${KILEDGER_CORS_ORIGINS:-}
  volumes: ["backups:/data"]
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_started }
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # On loopback, for a proxy that adds TLS. It may send any request to either.
  kiledger-1:
    <<: *kiledger
    ports: ["127.0.0.1:8001:8000"]

  kiledger-2:
    <<: *kiledger
    ports: ["127.0.0.1:8002:8000"]

  # Only with --profile discord. docs/discord.md says how to get its token.
  discord:
    <<: *kiledger
    profiles: [discord]
    command: [discord]
    environment:
      # Not required with :?, which Compose would enforce even where this service is off.
      KILEDGER_DISCORD_TOKEN: ${KILEDGER_DISCORD_TOKEN:-}
      KILEDGER_SERVER: http://kiledger-1:8000
      KILEDGER_DISCORD_LINKS: /data/kiledger-discord.json
    volumes: ["discord:/data"]
    depends_on:
      kiledger-1: { condition: service_healthy }
    healthcheck: { disable: true } # the image's asks a server, and the bot listens on no port

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: kiledger
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      POSTGRES_DB: kiledger
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since at its first start the image runs a passing server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kiledger]
      interval: 2s
      retries: 30
    restart: unless-stopped

  nats:
    image: nats:2.15 # a later line may change the subjects that nats.conf lends
    command: [--config, /etc/nats/nats.conf, --store_dir, /var/lib/nats]
    environment:
      NATS_KILEDGER_PASSWORD: ${NATS_KILEDGER_PASSWORD:?set it in .env}
      NATS_STORYTELLER_PASSWORD: ${NATS_STORYTELLER_PASSWORD:?set it in .env}
      NATS_TABLE_PASSWORD: ${NATS_TABLE_PASSWORD:?set it in .env}
    volumes: ["./nats.conf:/etc/nats/nats.conf:ro", "nats:/var/lib/nats"]
    ports: ["127.0.0.1:4222:4222"]
    restart: unless-stopped

volumes:
  backups:
  discord:
  nats:
  postgres:
