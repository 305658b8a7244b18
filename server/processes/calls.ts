// What the primary process and the children of a server ask of each other.

import type { Task } from '../../jobs/queue.ts';
import type { SemaphoreName } from '../limiter.ts';
import type { Readings } from '../metrics.ts';
import type { RateWindow } from '../rate-windows.ts';
import type { Stage } from '../run-app.ts';

/** Holds a child's number. Other programs fork processes too, so being a cluster's worker is not enough. */
export const CHILD_VARIABLE = 'TEXKILN_MEMBER';

/** A permit is a number that the child chooses. */
export interface LimiterCalls {
  /** False if the permit was released while it waited. */
  acquire(permit: number, name: SemaphoreName, weight: number): Promise<boolean>;
  tryAcquire(permit: number, name: SemaphoreName): Promise<boolean>;
  release(permit: number): void;
  countRequest(client: string): Promise<RateWindow>;
}

export interface PrimaryCalls extends LimiterCalls {
  /** Answers when every child has reached the stage, or has ended. */
  reach(stage: Stage): Promise<void>;
  stop(reason: string): void;
  /** Answers when the server is to stop, with the reason. */
  stopped(): Promise<string>;
  failed(message: string): void;
  readAllMetrics(): Promise<Readings[]>;
  addTasks(tasks: Task[]): Promise<void>;
}

export interface ChildCalls {
  readMetrics(): Promise<Readings>;
  addTasks(tasks: Task[]): Promise<void>;
}
