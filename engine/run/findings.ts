import type { Computed, Findings, Plan } from '../planning/plan.ts';
import { nextTurn } from '../runtime/next-turn.ts';

/** Of the event loop, for one job's figures. */
const TURN_MS = 2;

export async function findingsOf(plan: Plan, computed: Computed, signal?: AbortSignal): Promise<Findings> {
  const findings = plan.conclude(computed);
  const measuring = plan.measure?.(computed);
  if (!measuring) return findings;
  for (let since = performance.now(); ;) {
    const { done, value: figures } = measuring.next();
    if (done) return { ...findings, figures };
    if (performance.now() - since < TURN_MS) continue;
    await nextTurn();
    signal?.throwIfAborted();
    since = performance.now();
  }
}
