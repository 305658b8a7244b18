// The answer of `verify` and of `compare`: a report, which may come with a picture of the differences.

import type { FastifyReply } from 'fastify';
import { varyByAccept } from './results.ts';

export function wantsPicture({ request }: FastifyReply): boolean {
  return /^\s*image\/png\b/i.test(request.headers.accept ?? '');
}

export function sendVerdict(
  reply: FastifyReply,
  { difference, ...report }: { difference?: { png: Uint8Array } },
): FastifyReply {
  varyByAccept(reply);
  if (!difference) return reply.send(report);
  const { png, ...position } = difference;
  if (wantsPicture(reply))
    return reply.type('image/png').header('Texkiln-Difference', JSON.stringify(position)).send(png);
  return reply.send({ ...report, difference: { ...position, png: Buffer.from(png).toString('base64') } });
}
