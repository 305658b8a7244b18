type Calls<Set> = { [Name in keyof Set]: (...args: never[]) => unknown };
type Message = { id: number } & ({ name: string; args: never[] } | { value: unknown });

/** A child process, or this one towards its parent. */
interface Port {
  send(message: Message, sent: (error: Error | null) => void): unknown;
  on(event: 'message', listener: (message: Message) => void): unknown;
  on(event: 'disconnect', listener: () => void): unknown;
}

/** Lets two processes call each other. What they offer must not throw. */
export class Channel<Theirs extends Calls<Theirs>, Ours extends Calls<Ours>> {
  readonly #port: Port;
  readonly #pending = new Map<number, (value: never) => void>();
  #lastId = 0;

  constructor(port: Port, ours: Ours) {
    this.#port = port;
    port.on('disconnect', () => {
      for (const id of this.#pending.keys()) this.#settle(id, undefined);
    });
    port.on('message', (message) => void this.#receive(message, ours));
  }

  /** Gives `undefined` if the other process has gone. */
  call<Name extends keyof Theirs & string>(
    name: Name,
    ...args: Parameters<Theirs[Name]>
  ): Promise<Awaited<ReturnType<Theirs[Name]>> | undefined> {
    const id = ++this.#lastId;
    return new Promise((resolve) => {
      this.#pending.set(id, resolve);
      this.#port.send({ id, name, args }, (error) => error && this.#settle(id, undefined));
    });
  }

  #settle(id: number, value: unknown): void {
    this.#pending.get(id)?.(value as never);
    this.#pending.delete(id);
  }

  async #receive(message: Message, ours: Ours): Promise<void> {
    const { id } = message;
    if (!('name' in message)) return this.#settle(id, message.value);
    const value = await ours[message.name as keyof Ours](...message.args);
    this.#port.send({ id, value }, () => undefined);
  }
}
