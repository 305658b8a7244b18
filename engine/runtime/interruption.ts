import { TexkilnError } from '../../core/errors.ts';

/** A failure of what ran the job, not of the job: it may succeed when it is run again. */
export class Interruption extends TexkilnError {}

function isInterruption(error: unknown): boolean {
  return error instanceof Interruption || (error instanceof Error && isInterruption(error.cause));
}

/** Runs a job again from its inputs, once, if it was interrupted. Nothing of the first attempt is kept. */
export async function withRetry<Value>(attempt: () => Promise<Value>, onRetry: () => void): Promise<Value> {
  try {
    return await attempt();
  } catch (error) {
    if (!isInterruption(error)) throw error;
    onRetry();
    return attempt();
  }
}
