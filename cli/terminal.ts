export const CLEAR_LINE = '\r\u001B[K';

/** Whether a line may be drawn again in place. A CI job's log keeps every version of it. */
export function canRedraw({ isTTY = false }: { isTTY?: boolean }, env: NodeJS.ProcessEnv): boolean {
  return isTTY && !env.CI && env.TERM !== 'dumb';
}

export function bar(done: number, total: number, cells: number): string {
  const filled = total === 0 ? cells : Math.floor((cells * done) / total);
  return `[${'#'.repeat(filled).padEnd(cells, '-')}]`;
}
