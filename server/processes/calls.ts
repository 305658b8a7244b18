// What the primary process and the members of a server ask of each other.

import type { Task } from '../../jobs/queue.ts';
import type { BudgetName } from '../ledger.ts';
import type { Readings } from '../metrics.ts';
import type { RateWindow } from '../rate-windows.ts';
import type { Stage } from '../run-app.ts';

/** Holds a member's number. Other programs fork processes too, so being a child does not make a member. */
export const MEMBER_VARIABLE = 'TEXKILN_MEMBER';

/** A claim is a number that the member chooses. */
export interface LedgerCalls {
  /** False if the claim was released while it waited. */
  reserve(claim: number, name: BudgetName, amount: number): Promise<boolean>;
  take(claim: number, name: BudgetName): Promise<boolean>;
  release(claim: number): void;
  countRequest(client: string): Promise<RateWindow>;
}

export interface PrimaryCalls extends LedgerCalls {
  /** Answers when every member has reached the stage, or has ended. */
  reach(stage: Stage): Promise<void>;
  stop(reason: string): void;
  /** Answers when the server is to stop, with the reason. */
  stopped(): Promise<string>;
  failed(message: string): void;
  readAllMetrics(): Promise<Readings[]>;
  addTasks(tasks: Task[]): Promise<void>;
}

export interface MemberCalls {
  readMetrics(): Promise<Readings>;
  addTasks(tasks: Task[]): Promise<void>;
}
