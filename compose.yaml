# A server, workers, Redis and S3-compatible storage. docs/jobs.md says how to start it.

x-batches: &batches
  TEXKILN_REDIS_URL: redis://redis:6379
  TEXKILN_S3_ENDPOINT: http://storage:8333
  TEXKILN_S3_BUCKET: texkiln
  TEXKILN_S3_ACCESS_KEY_ID: texkiln
  TEXKILN_S3_SECRET_ACCESS_KEY: ${STORAGE_SECRET:?set STORAGE_SECRET to a long random text}

x-texkiln: &texkiln
  build: .
  restart: unless-stopped
  # Longer than TEXKILN_SHUTDOWN_SECONDS.
  stop_grace_period: 30s
  depends_on:
    redis: { condition: service_healthy }
    bucket: { condition: service_completed_successfully }

services:
  server:
    <<: *texkiln
    ports: ['127.0.0.1:8080:8080']
    environment:
      <<: *batches
      TEXKILN_API_KEYS: ${TEXKILN_API_KEYS:?set TEXKILN_API_KEYS to the keys of your clients}
      TEXKILN_JOB_CONCURRENCY: 0

  worker:
    <<: *texkiln
    command: [worker]
    environment: *batches
    # The image's check asks for /healthz, and a worker has no port.
    healthcheck:
      disable: true
    deploy:
      replicas: 2

  redis:
    image: redis:7
    command: [redis-server, --appendonly, 'yes', --maxmemory-policy, noeviction]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 30
    volumes: ['redis:/data']

  storage:
    image: &seaweedfs chrislusf/seaweedfs:4.18
    command: [server, -dir=/data, -s3, -master.telemetry=false, -master.volumeSizeLimitMB=1024, -volume.max=0]
    restart: unless-stopped
    # This makes an administrator.
    environment:
      AWS_ACCESS_KEY_ID: texkiln
      AWS_SECRET_ACCESS_KEY: ${STORAGE_SECRET:?set STORAGE_SECRET to a long random text}
    healthcheck:
      test: [CMD, wget, -qO-, 'http://storage:8333/healthz']
      interval: 2s
      retries: 60
    volumes: ['storage:/data']

  # Ends once the bucket exists.
  bucket:
    image: *seaweedfs
    entrypoint:
      - sh
      - -c
      - |
        ask() { echo "$$1" | weed shell -master=storage:9333; }
        until ask s3.bucket.list | grep -qw texkiln; do
          ask 's3.bucket.create -name texkiln'
          sleep 1
        done
    depends_on:
      storage: { condition: service_healthy }

volumes:
  redis:
  storage:
