// "Try it out" in /docs. Swagger UI puts any image/* answer in an <img>, and no browser draws KTX2, DDS or EXR.

import type { FastifySwaggerUiConfigOptions } from '@fastify/swagger-ui';
import { GLB } from '../assets/gltf/model.ts';
import { CONTAINERS } from '../core/containers.ts';

interface System {
  React: { createElement(component: unknown, props: object): unknown };
  getConfigs(): { downloads: Record<string, string> };
}

/**
 * A plugin that has Swagger UI take these answers as attachments, for which it shows a link. The browser gets its
 * source text, so it can use nothing else in this file.
 */
function offerDownloads(): object {
  return {
    wrapComponents: {
      responseBody(original: unknown, system: System) {
        return (props: { contentType: string }) => {
          const name = system.getConfigs().downloads[props.contentType];
          const attached = name && { headers: { 'content-disposition': `attachment; filename="${name}"` } };
          return system.React.createElement(original, { ...props, ...attached });
        };
      },
    },
  };
}

const textures = Object.values(CONTAINERS)
  .filter(({ mediaType }) => mediaType !== 'image/png')
  .map(({ mediaType, extensions }) => [mediaType, `texture.${extensions[0]}`] as const);

export const WITH_DOWNLOADS = {
  plugins: [offerDownloads],
  downloads: { ...Object.fromEntries(textures), [GLB.mediaType]: 'model.glb' },
} as FastifySwaggerUiConfigOptions;
