const WINDOW_MS = 60_000;
/** Bounds the memory where clients are known by their addresses. */
const MOST_CLIENTS = 100_000;

export interface RateWindow {
  /** With the one just counted. */
  requests: number;
  secondsLeft: number;
}

/** Counts each client's requests in a minute that starts with its first. */
export class RateWindows {
  /** The oldest first. */
  readonly #open = new Map<string, { requests: number; end: number }>();

  count(client: string, now = performance.now()): RateWindow {
    for (const [other, { end }] of this.#open) {
      if (end > now && this.#open.size <= MOST_CLIENTS) break;
      this.#open.delete(other);
    }
    const window = this.#open.get(client) ?? { requests: 0, end: now + WINDOW_MS };
    this.#open.set(client, window);
    return { requests: ++window.requests, secondsLeft: Math.ceil(Math.round(window.end - now) / 1000) || 1 };
  }
}
