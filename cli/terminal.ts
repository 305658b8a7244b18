export const CLEAR_LINE = '\r\u001B[K';

/** Whether a line may be drawn again in place. A CI job's log keeps every version of it. */
export function canRedraw({ isTTY = false }: { isTTY?: boolean }, env: NodeJS.ProcessEnv): boolean {
  return isTTY && !env.CI && env.TERM !== 'dumb';
}

export function bar(done: number, total: number, cells: number): string {
  const filled = total === 0 ? cells : Math.floor((cells * done) / total);
  return `[${'#'.repeat(filled).padEnd(cells, '-')}]`;
}

/** A line for each row, with its cells lined up under those of the others. */
export function columns(rows: string[][], pad: 'padStart' | 'padEnd'): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell[pad](widths[column]))
      .join('  ')
      .trimEnd(),
  );
}
