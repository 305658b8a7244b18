import type { FastifyReply } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import type { RequestScope } from '../routes/context.ts';
import { AdmittedRequest, type ServerContext } from './admitted-request.ts';

/** Lets requests with a body in, and knows when the last has left. */
export class Admission {
  /** `leaving`: not ready, but still taking the jobs that a load balancer sends before it notices. */
  state: 'open' | 'leaving' | 'closed' = 'open';
  readonly #context: ServerContext;
  readonly #inside = new Set<Promise<void>>();

  constructor(context: ServerContext) {
    this.#context = context;
  }

  async admit(reply: FastifyReply, handle: (scope: RequestScope) => Promise<void>): Promise<FastifyReply> {
    if (this.state === 'closed') {
      reply.headers({ 'Retry-After': 1, Connection: 'close' });
      throw new TexkilnError('backend-unavailable', 'the server is shutting down; send the job again');
    }
    const answered = this.#answer(reply, handle);
    this.#inside.add(answered);
    await answered.finally(() => this.#inside.delete(answered));
    return reply;
  }

  async #answer(reply: FastifyReply, handle: (scope: RequestScope) => Promise<void>): Promise<void> {
    const scope = new AdmittedRequest(reply, await this.#context.queue.enter(), this.#context);
    try {
      await handle(scope);
      await scope.sent();
    } finally {
      scope.close();
    }
  }

  /** Refuses new jobs, and waits for the others to be answered. */
  async close(): Promise<void> {
    this.state = 'closed';
    await Promise.allSettled(this.#inside);
  }
}
