# From the project's root: docker build -f deploy/Dockerfile -t hearthroll .
FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/hearthroll \
    && /opt/hearthroll/bin/pip install --no-cache-dir -c constraints.txt ".[postgres]"

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/lib/hearthroll --shell /usr/sbin/nologin hearthroll \
    && install -d -o hearthroll -g hearthroll -m 700 /var/lib/hearthroll
COPY --from=build /opt/hearthroll /opt/hearthroll
# The default database is then /var/lib/hearthroll/hearthroll.db.
ENV PATH=/opt/hearthroll/bin:$PATH XDG_DATA_HOME=/var/lib HEALTH_PORT=9180
USER 10001:10001
WORKDIR /var/lib/hearthroll
VOLUME /var/lib/hearthroll
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', os.environ['HEALTH_PORT']); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["hearthroll"]
CMD ["serve"]
