import { createBirpc } from 'birpc';

/** A child process, or this one towards its parent. */
interface Port {
  send(message: object, sent: (error: Error | null) => void): unknown;
  on(event: 'message' | 'disconnect', listener: (message: object) => void): unknown;
}

/** Another process's functions. Each gives `undefined` if that process has gone. */
export type Remote<Calls> = {
  [Name in keyof Calls]: Calls[Name] extends (...args: infer Args) => infer Value
    ? (...args: Args) => Promise<Awaited<Value> | undefined>
    : never;
};

const GONE = new Error('the other process has gone');

/** Lets two processes call each other. A call has no deadline, since it may wait for a semaphore or for a signal. */
export function connect<Theirs extends object>(port: Port, ours: object): Remote<Theirs> {
  const hangUp = (): void => void rpc.$rejectPendingCalls(({ reject }) => reject(GONE));
  const rpc = createBirpc<Theirs, object>(ours, {
    post: (message: object) => void port.send(message, (error) => error && hangUp()),
    on: (listener) => void port.on('message', listener),
    timeout: -1,
    onGeneralError: (error) => error === GONE,
  });
  port.on('disconnect', hangUp);
  return rpc as Remote<Theirs>;
}
