import type { FastifyReply } from 'fastify';
import type { ServiceSettings } from './config.ts';
import type { Metrics } from './metrics.ts';

/** Settles when the answer has been sent, or never will be. */
export function whenOver({ raw, request }: FastifyReply): Promise<void> {
  return new Promise((resolve) => {
    // A pipelined request's response has no socket yet, and would never hear that it closed.
    const { socket } = request.raw;
    const end = (): void => {
      socket.off('close', end);
      resolve();
    };
    raw.once('close', end);
    socket.once('close', end);
    if (socket.destroyed) end();
  });
}

/** A reader that is too slow loses its connection, and sees fewer bytes than Content-Length promised. */
export async function watchDownload(
  reply: FastifyReply,
  { settings, metrics }: { settings: ServiceSettings; metrics: Metrics },
  over = whenOver(reply),
): Promise<void> {
  const { raw, request, log } = reply;
  const cut = (): void => {
    request.raw.socket.destroy();
    raw.destroy();
  };
  const stopClock = metrics.stageSeconds.startTimer({ stage: 'send' });
  const deadline = setTimeout(cut, settings.downloadSeconds * 1000);
  raw.on('timeout', cut).socket?.setTimeout(settings.stallSeconds * 1000);
  await over;
  raw.off('timeout', cut).socket?.setTimeout(0);
  clearTimeout(deadline);
  stopClock();
  if (raw.writableFinished) return;
  log.info('the client left or read too slowly, and its answer was cut short');
  metrics.errors.inc({ code: 'cut-short' });
  cut();
}
