# From the top of the repository: docker build -f deploy/Dockerfile -t kiledger .
FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/kiledger \
 && /opt/kiledger/bin/pip install --no-cache-dir -c constraints.txt '.[discord,postgres]'

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home kiledger \
 && install --directory --owner kiledger --mode 700 /data
COPY --from=build /opt/kiledger /opt/kiledger
ENV PATH=/opt/kiledger/bin:$PATH \
    KILEDGER_HOST=0.0.0.0 \
    KILEDGER_PORT=8000 \
    KILEDGER_STORE=/data/kiledger.db
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import http.client, os, sys; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['KILEDGER_PORT'])); c.request('GET', '/readyz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["kiledger"]
CMD ["serve"]
