import { setImmediate } from 'node:timers/promises';
import { MessagePort } from 'node:worker_threads';
import { TexkilnError, type ErrorCode } from '../../core/errors.ts';
import type { Outcome, Step } from '../../core/steps/step.ts';

const COPY_BYTES = 4 << 20;

export interface TaskRequest {
  task: string;
  args: unknown[];
}

export type TaskReply = { value: unknown } | { error: unknown; code?: ErrorCode };

/** A message keeps an error's text but not its class. */
export function failureReply(error: unknown): TaskReply {
  return error instanceof TexkilnError ? { error: error.message, code: error.code } : { error };
}

export function errorOf({ error, code }: { error: unknown; code?: ErrorCode }): unknown {
  return code ? new TexkilnError(code, String(error)) : error;
}

export type Handed = ArrayBuffer | MessagePort;

/** The ports in a value and the memory behind its typed arrays, to be handed over instead of copied. */
export function transferablesIn(value: unknown): Handed[] {
  const seen = new Set<unknown>();
  const found = new Set<Handed>();
  const visit = (part: unknown): void => {
    if (typeof part !== 'object' || part === null || seen.has(part)) return;
    seen.add(part);
    if (part instanceof MessagePort) found.add(part);
    else if (!ArrayBuffer.isView(part))
      (part instanceof Map ? [...part] : Object.values(part)).forEach(visit);
    else if (part.buffer instanceof ArrayBuffer && part.byteLength === part.buffer.byteLength)
      found.add(part.buffer);
  };
  visit(value);
  return [...found];
}

/** Steps are copied on the way to a thread, so it answers with its copies of `steps` beside the outcome. */
export function byOwnSteps(steps: Step[], [copies, { images, countsByStep }]: [Step[], Outcome]): Outcome {
  const rekeyed = <Value>(values: Map<Step, Value>): Map<Step, Value> =>
    new Map([...values].map(([copy, value]) => [steps[copies.indexOf(copy)], value]));
  return { images: rekeyed(images), countsByStep: rekeyed(countsByStep) };
}

/** The event loop runs between the pieces. */
export async function copyInPieces(bytes: Uint8Array, into: Uint8Array): Promise<Uint8Array> {
  for (let at = 0; at < bytes.length; at += COPY_BYTES) {
    if (at > 0) await setImmediate();
    into.set(bytes.subarray(at, at + COPY_BYTES), at);
  }
  return into;
}

/** A copy that a thread can be given. */
export function copyForThread(bytes: Uint8Array): Promise<Uint8Array> {
  return copyInPieces(bytes, new Uint8Array(bytes.length));
}
