// The two ends of a ledger that the primary process keeps for its members.

import type { Budget } from '../../engine/runtime/index.ts';
import type { ServiceSettings } from '../config.ts';
import { createBudgets, type BudgetName, type Ledger } from '../ledger.ts';
import type { LedgerCalls } from './calls.ts';
import type { Channel } from './channel.ts';

type Release = () => void;

/** Keeps one member's claims. */
export function lendLedger(ledger: Ledger): LedgerCalls & { releaseAll(): void } {
  const claims = new Map<number, AbortController>();

  async function hold(
    claim: number,
    get: (end: AbortSignal) => Promise<Release | undefined>,
  ): Promise<boolean> {
    const end = new AbortController();
    claims.set(claim, end);
    const giveBack = await get(end.signal).catch(() => undefined);
    if (!giveBack) claims.delete(claim);
    else if (end.signal.aborted) giveBack();
    else end.signal.addEventListener('abort', giveBack);
    return claims.has(claim);
  }

  function release(claim: number): void {
    claims.get(claim)?.abort();
    claims.delete(claim);
  }

  return {
    reserve: (claim, name, amount) => hold(claim, (end) => ledger.budgets[name].reserve(amount, end)),
    take: (claim, name) => hold(claim, () => ledger.take(name)),
    release,
    releaseAll: () => [...claims.keys()].forEach(release),
    countRequest: (client) => ledger.countRequest(client),
  };
}

/** Its budgets have the whole server's sizes. Their `used` and `waiting` count this process alone. */
export function borrowLedger(
  primary: Pick<Channel<LedgerCalls, object>, 'call'>,
  settings: ServiceSettings,
): Ledger {
  let lastClaim = 0;
  const release = (claim: number): void => void primary.call('release', claim);

  function borrowBudget(bytes: number, name: BudgetName): Budget {
    const budget = { bytes, used: 0, waiting: 0, reserve };
    async function reserve(wanted: number, signal?: AbortSignal): Promise<Release> {
      signal?.throwIfAborted();
      let amount = Math.min(wanted, bytes);
      const claim = ++lastClaim;
      const giveUp = (): void => release(claim);
      signal?.addEventListener('abort', giveUp);
      budget.waiting++;
      await primary.call('reserve', claim, name, amount);
      budget.waiting--;
      signal?.removeEventListener('abort', giveUp);
      signal?.throwIfAborted();
      budget.used += amount;
      return () => {
        budget.used -= amount;
        amount = 0;
        release(claim);
      };
    }
    return budget;
  }

  return {
    budgets: createBudgets(settings, borrowBudget),
    async take(name) {
      const claim = ++lastClaim;
      return (await primary.call('take', claim, name)) ? () => release(claim) : undefined;
    },
    countRequest: async (client) =>
      (await primary.call('countRequest', client)) ?? { requests: 1, secondsLeft: 1 },
  };
}
