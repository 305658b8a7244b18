// What server/ gives every route.

import type { MemoryBudget } from '../engine/memory-budget.ts';

declare module 'fastify' {
  interface FastifyInstance {
    /** Shared by all work in this process. */
    memoryBudget: MemoryBudget;
  }

  interface FastifyRequest {
    /** A hex digest of the API key, the same in every process, or `anonymous`. */
    clientId: string;
  }
}
