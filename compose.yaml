# See docs/deployment.md.
services:
  site:
    build: .
    restart: unless-stopped
    init: true
    stop_grace_period: 15s  # the server gives its own work ten seconds
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      RPGCOMBAT_URL: ${RPGCOMBAT_URL:-http://127.0.0.1:8000}
      RPGCOMBAT_PROXIES: ${RPGCOMBAT_PROXIES:-}
      RPGCOMBAT_RATE_LIMIT: ${RPGCOMBAT_RATE_LIMIT:-}
      RPGCOMBAT_CLOCK_SECONDS: ${RPGCOMBAT_CLOCK_SECONDS:-}
      RPGCOMBAT_DAILY_BACKUPS: ${RPGCOMBAT_DAILY_BACKUPS:-}
      RPGCOMBAT_NOTICE_HOSTS: ${RPGCOMBAT_NOTICE_HOSTS:-}
      DATABASE_URL: ${DATABASE_URL:-}
      REDIS_URL: ${REDIS_URL:-}
    volumes:
      - data:/data

volumes:
  data:
