import { parentPort } from 'node:worker_threads';
import { transferablesIn, failureReply, type TaskRequest } from '../runtime/messages.ts';
import { TASKS } from './tasks.ts';

const port = parentPort!;

async function answer({ task, args }: TaskRequest): Promise<void> {
  try {
    const value = await (TASKS as Record<string, (...args: never[]) => unknown>)[task](...(args as never[]));
    port.postMessage({ value }, transferablesIn(value));
  } catch (error) {
    port.postMessage(failureReply(error));
  }
}

port.on('message', (request: TaskRequest) => void answer(request));
