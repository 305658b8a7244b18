import { MessageChannel, type MessagePort } from 'node:worker_threads';

let nowhere: MessagePort | undefined;

/**
 * Frees a buffer now, by sending it through a closed port. The next allocation then gets the same pages, where waiting
 * for the collector would fault in fresh ones at a millisecond a MiB. Every view of it is empty afterwards.
 */
export function discard(buffer: ArrayBuffer): void {
  if (!nowhere) {
    nowhere = new MessageChannel().port1;
    nowhere.close();
  }
  try {
    nowhere.postMessage(undefined, [buffer]);
  } catch {
    // One that sharp owns cannot be moved, and is left to the collector.
  }
}
