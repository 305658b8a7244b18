/** One item of one batch. Redis holds these, so the fields must keep their meaning. */
export interface Task {
  id: string;
  folder: string;
  index: number;
  /** Attempts that were given up in good order, but whose markers may still be stored. A handler sets it before it rejects. */
  givenUp?: string[];
}

export type Handler = (task: Task) => Promise<void>;

/**
 * Hands each task to one process at a time, and again, as its handler left it, if the handler rejects or its process dies.
 * It may forget tasks or repeat them: the store knows what is still to do.
 */
export interface Queue {
  /** A task that is already waiting or running is not added twice. */
  add(tasks: Task[]): Promise<void>;
  consume(concurrency: number, handler: Handler): void;
  /** Takes no more tasks, and waits for the running ones. */
  close(): Promise<void>;
}

export type QueueProducer = Pick<Queue, 'add'>;

export interface Log {
  info(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

export const RETRY_MS = 2000;

export function taskKey({ folder, index }: Task): string {
  return `${folder}-${index}`;
}
