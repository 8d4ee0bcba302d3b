# Stepwise with vLLM as its solver, on one NVIDIA GPU. See docs/guides/gpu.md. It has not been run.
# For /jobs too: STEPWISE_REDIS_URL=redis://redis:6379 docker compose --profile jobs up. See docs/operations.md.
#
# STEPWISE_PRM      stepwise-base, stepwise-small, a hub name, or a model folder in the volume
# STEPWISE_API_KEY  set it before you publish the port to a network
# SOLVER_MODEL      what vLLM serves, in SOLVER_GPU_SHARE of the GPU's memory. VLLM_VERSION is its image's tag
# HF_TOKEN          for gated models
#
# The volume at /data keeps model versions, feedback, downloads and the trainer's packages.

x-gpu: &gpu
  resources:
    reservations:
      devices:
        - { driver: nvidia, count: 1, capabilities: [gpu] }

services:
  stepwise:
    build: .
    init: true
    ports: ["127.0.0.1:8710:8710"]
    environment: &settings
      STEPWISE_DEVICE: cuda
      STEPWISE_PRM: ${STEPWISE_PRM:-stepwise-base}
      STEPWISE_API_KEY: ${STEPWISE_API_KEY:-}
      STEPWISE_REDIS_URL: ${STEPWISE_REDIS_URL:-}
      # The port is published on loopback only. Set the key before you publish it further.
      STEPWISE_ALLOW_KEYLESS: "true"
      STEPWISE_SOLVER_URL: http://solver:8000/v1
      STEPWISE_SOLVER_MODEL: &model ${SOLVER_MODEL:-Qwen/Qwen2.5-Math-1.5B-Instruct}
      STEPWISE_SOLVER_DIALECT: vllm
      HF_TOKEN: ${HF_TOKEN:-}
    volumes: ["stepwise:/data"]
    deploy: *gpu
    # Running requests get ten seconds to finish.
    stop_grace_period: 15s
    depends_on:
      solver: { condition: service_healthy }

  worker:
    profiles: [jobs]
    build: .
    init: true
    # The port is for the image's health check, and is not published.
    command: ["worker", "--port", "8710"]
    environment: *settings
    volumes: ["stepwise:/data"]
    deploy:
      <<: *gpu
      replicas: ${WORKERS:-2}
    restart: unless-stopped
    stop_grace_period: 20s
    depends_on:
      redis: { condition: service_healthy }
      solver: { condition: service_healthy }

  redis:
    profiles: [jobs]
    image: redis:7
    command: redis-server --appendonly yes --appendfsync always --maxmemory 2gb --maxmemory-policy noeviction
    volumes: ["redis:/data"]
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 2s

  solver:
    image: vllm/vllm-openai:${VLLM_VERSION:-latest}
    # By default vLLM takes nine tenths of the GPU's memory, and would leave none for the PRM.
    command: [*model, "--gpu-memory-utilization", "${SOLVER_GPU_SHARE:-0.3}"]
    ipc: host
    environment:
      HF_TOKEN: ${HF_TOKEN:-}
    volumes: ["solver:/root/.cache/huggingface"]
    deploy: *gpu
    healthcheck:
      test: ["CMD", "python3", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
      interval: 10s
      start_period: 20m

volumes:
  stepwise:
  solver:
  redis:
