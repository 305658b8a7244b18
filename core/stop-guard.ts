// Node aborts the whole process if a worker thread is stopped while it makes a zlib handle. So a thread says when it
// must not be stopped, in memory that it shares with the thread that would stop it.

const STOPPING = 0;
const GUARDED = 1;

export type StopGuard = Int32Array<SharedArrayBuffer>;

let own: StopGuard | undefined;

export function createStopGuard(): StopGuard {
  return new Int32Array(new SharedArrayBuffer(8));
}

/** A worker thread calls this once, with the guard that it was given. */
export function useStopGuard(guard: StopGuard): void {
  own = guard;
}

/** Lets no more guarded work start. Returns whether the thread can be stopped now. */
export function canStop(guard: StopGuard): boolean {
  Atomics.store(guard, STOPPING, 1);
  return Atomics.load(guard, GUARDED) === 0;
}

export function guarded<Value>(work: () => Value): Value {
  if (!own) return work();
  Atomics.store(own, GUARDED, 1);
  try {
    if (Atomics.load(own, STOPPING) === 1) throw new Error('the thread is being stopped');
    return work();
  } finally {
    Atomics.store(own, GUARDED, 0);
  }
}
