FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts \
  && find node_modules/webgpu/dist -mindepth 1 -maxdepth 1 ! -name "linux-$(node -p process.arch)" -exec rm -r {} +
# SwiftShader, because Dawn rejects Debian 12's lavapipe.
RUN XDG_CACHE_HOME=/tmp/cache node dist/texkiln.cjs doctor --install-driver \
  && mv /tmp/cache/texkiln/software-driver-* /opt/software-driver

FROM node:22-bookworm-slim
# NVIDIA's Vulkan driver reports no device without the EGL and GL loaders.
RUN apt-get update \
  && apt-get install -y --no-install-recommends libvulkan1 libegl1 libgl1 libxext6 \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/software-driver /opt/software-driver
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
# The software driver is added to the system's, so a GPU wins. "graphics" makes NVIDIA's runtime mount its Vulkan driver.
ENV NODE_ENV=production \
  HOST=0.0.0.0 \
  PORT=8080 \
  TEXKILN_DATA_DIR=/data \
  VK_ADD_DRIVER_FILES=/opt/software-driver/icd.json \
  NVIDIA_DRIVER_CAPABILITIES=graphics,utility
RUN install -d -o 1000 -g 1000 /data
VOLUME /data
# On 0.0.0.0 the service starts only with TEXKILN_API_KEYS, or with TEXKILN_AUTH=off.
USER 1000:1000
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/texkiln.cjs"]
CMD ["serve"]
