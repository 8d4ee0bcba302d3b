# Stepwise on an NVIDIA GPU. See docs/guides/gpu.md.

FROM node:20-bookworm AS build
WORKDIR /app
COPY . .
ENV NODE_LLAMA_CPP_SKIP_DOWNLOAD=true
# The package's `prepare` script builds it. `cuda12` is onnxruntime's name for its CUDA libraries, of any version.
RUN ONNXRUNTIME_NODE_INSTALL=cuda12 npm ci --no-audit --no-fund && npm prune --omit=dev --ignore-scripts

# onnxruntime needs CUDA 13 and cuDNN 9.
FROM nvidia/cuda:13.0.2-cudnn-runtime-ubuntu24.04
# Only training and `.bin` weights need Python. They install its packages in /data on first use.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3 python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner=ubuntu --group=ubuntu /data
COPY --from=build /usr/local/bin/node /usr/local/bin/node
COPY --from=build /app /app

# Beyond loopback, `serve` needs STEPWISE_API_KEY, or STEPWISE_ALLOW_KEYLESS=true.
ENV STEPWISE_HOST=0.0.0.0 \
    STEPWISE_PRM=stepwise-base \
    STEPWISE_DATA_DIR=/data/state \
    STEPWISE_CACHE_DIR=/data/cache \
    HF_HOME=/data/cache/huggingface
USER ubuntu
WORKDIR /data
VOLUME /data
EXPOSE 8710
HEALTHCHECK --start-period=10m CMD ["node", "-e", "fetch('http://127.0.0.1:8710/ready').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/cli/main.js"]
CMD ["serve"]
