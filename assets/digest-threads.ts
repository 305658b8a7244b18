// Threads that read and hash files. Web Crypto would copy every byte on the event loop first, which nearly doubles
// the loop's share of a build, and that share is what limits a build on many cores.

import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';

export interface Digested {
  digest: string;
  bytes?: Uint8Array;
}

type Answer = Digested | { failure: { message: string; errno?: number } };

interface Thread {
  worker: Worker;
  /** A thread answers in order. */
  waiting: ((answer: Answer) => void)[];
}

/** At over 1 GB/s each, these outrun a disk. */
const MAX_THREADS = 8;

/** Text, so that a thread starts without loading any module of ours. */
const PROGRAM = `
const { createHash } = require('node:crypto');
const { closeSync, openSync, readFileSync, readSync } = require('node:fs');
const { parentPort } = require('node:worker_threads');
const block = new Uint8Array(2 ** 18);

function* blocksOf(path) {
  const file = openSync(path);
  try {
    for (let length; (length = readSync(file, block)) > 0; ) yield block.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

parentPort.on('message', ({ path, keep }) => {
  try {
    const bytes = keep ? readFileSync(path) : undefined;
    const hash = createHash('sha256');
    for (const piece of bytes ? [bytes] : blocksOf(path)) hash.update(piece);
    parentPort.postMessage({ digest: hash.digest('hex'), bytes }, bytes ? [bytes.buffer] : []);
  } catch ({ message, errno }) {
    parentPort.postMessage({ failure: { message, errno } });
  }
});`;

const threads = new Set<Thread>();

function startThread(): Thread {
  const thread: Thread = { worker: new Worker(PROGRAM, { eval: true, execArgv: [] }), waiting: [] };
  thread.worker.on('message', (answer: Answer) => {
    thread.waiting.shift()?.(answer);
    if (thread.waiting.length === 0) thread.worker.unref();
  });
  thread.worker.on('error', (failure: Error) => {
    threads.delete(thread);
    for (const settle of thread.waiting) settle({ failure });
  });
  threads.add(thread);
  return thread;
}

/** `keep` asks for the file's bytes too. Idle threads do not keep the process alive. */
export async function digestOnThread(path: string, keep: boolean): Promise<Digested> {
  const [idlest] = [...threads].toSorted((a, b) => a.waiting.length - b.waiting.length);
  const full = threads.size >= Math.min(MAX_THREADS, availableParallelism());
  const { worker, waiting } = full || idlest?.waiting.length === 0 ? idlest : startThread();
  worker.ref();
  worker.postMessage({ path, keep });
  const answer = await new Promise<Answer>((resolve) => waiting.push(resolve));
  if ('failure' in answer) throw Object.assign(new Error(answer.failure.message), answer.failure);
  return answer;
}
