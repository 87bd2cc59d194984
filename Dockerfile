FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/rpgcombat \
    && /opt/rpgcombat/bin/pip install --no-cache-dir --constraint constraints.txt '.[cluster]'

FROM python:3.11-slim
COPY --from=build /opt/rpgcombat /opt/rpgcombat
RUN useradd --uid 1000 --home-dir /data rpgcombat && install -d -o rpgcombat -g rpgcombat -m 700 /data
ENV PATH=/opt/rpgcombat/bin:$PATH RPGCOMBAT_DATA=/data
USER rpgcombat
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health/')"]
CMD ["rpgcombat", "serve", "--host", "0.0.0.0"]
