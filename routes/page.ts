// The web page. Its files are public: the jobs that it sends carry the key.

import { readFile } from 'node:fs/promises';
import type { FastifyInstance } from 'fastify';
import { builtFile } from '../engine/runtime/index.ts';

const FILES = {
  'index.html': 'text/html; charset=utf-8',
  'main.js': 'text/javascript; charset=utf-8',
  'style.css': 'text/css; charset=utf-8',
  'icon.svg': 'image/svg+xml',
};

const POLICY = [
  ...['script-src', 'style-src', 'img-src', 'connect-src'].map((directive) => `${directive} 'self'`),
  ...['default-src', 'base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map(
    (directive) => `${directive} 'none'`,
  ),
  "require-trusted-types-for 'script'",
].join('; ');

export async function pageRoutes(app: FastifyInstance): Promise<void> {
  for (const [name, type] of Object.entries(FILES)) {
    const body = await readFile(builtFile(`page/${name}`));
    const headers = { 'Content-Security-Policy': POLICY, 'Cache-Control': 'no-cache' };
    app.get(name === 'index.html' ? '/' : `/page/${name}`, (_request, reply) =>
      reply.type(type).headers(headers).send(body),
    );
  }
}
