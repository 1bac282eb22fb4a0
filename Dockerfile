FROM debian:bookworm-slim

RUN apt-get update && apt-get install -y --no-install-recommends \
        ca-certificates python3-venv libpangoft2-1.0-0 libharfbuzz-subset0 fonts-dejavu-core \
    && rm -rf /var/lib/apt/lists/*
COPY requirements.lock /source/
RUN python3 -m venv /opt/plenum && /opt/plenum/bin/pip install --no-cache-dir --no-deps -r /source/requirements.lock
COPY . /source/
RUN /opt/plenum/bin/pip install --no-cache-dir --no-deps /source \
    && useradd --uid 10001 --create-home plenum && install -d -o plenum -m 700 /data

USER plenum
ENV PATH=/opt/plenum/bin:/usr/bin:/bin PLENUM_HOME=/data HF_HOME=/data/hub
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["plenum"]
CMD ["web", "--bind", "0.0.0.0"]
