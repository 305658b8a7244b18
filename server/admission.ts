import type { FastifyReply } from 'fastify';
import { TexkilnError } from '../core/errors.ts';
import type { Ticket } from '../routes/context.ts';
import { RequestTicket, type Facilities } from './ticket.ts';

/** Lets requests with a body in, and knows when the last has left. */
export class Admission {
  /** `leaving`: not ready, but still taking the jobs that a load balancer sends before it notices. */
  state: 'open' | 'leaving' | 'closed' = 'open';
  readonly #facilities: Facilities;
  readonly #inside = new Set<Promise<void>>();

  constructor(facilities: Facilities) {
    this.#facilities = facilities;
  }

  async admit(reply: FastifyReply, handle: (ticket: Ticket) => Promise<void>): Promise<FastifyReply> {
    if (this.state === 'closed') {
      reply.headers({ 'Retry-After': 1, Connection: 'close' });
      throw new TexkilnError('backend-unavailable', 'the server is shutting down; send the job again');
    }
    const answered = this.#answer(reply, handle);
    this.#inside.add(answered);
    try {
      await answered;
    } finally {
      this.#inside.delete(answered);
    }
    return reply;
  }

  async #answer(reply: FastifyReply, handle: (ticket: Ticket) => Promise<void>): Promise<void> {
    const ticket = new RequestTicket(reply, await this.#facilities.queue.enter(), this.#facilities);
    try {
      await handle(ticket);
      await ticket.sent();
    } finally {
      ticket.close();
    }
  }

  /** Refuses new jobs, and waits for the others to be answered. */
  async close(): Promise<void> {
    this.state = 'closed';
    await Promise.allSettled(this.#inside);
  }
}
