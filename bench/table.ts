import type { Comparison, Row } from './comparison.ts';

function duration(ms: number): string {
  return ms < 1 ? `${(ms * 1000).toFixed(1)} µs` : `${ms.toFixed(ms < 100 ? 2 : 0)} ms`;
}

function cells({ name, medianMs, samplesMs, ratios, figures }: Row): Record<string, string> {
  return Object.fromEntries([
    ['', name],
    ['median', duration(medianMs)],
    ['min', duration(Math.min(...samplesMs))],
    ['max', duration(Math.max(...samplesMs))],
    ...Object.entries(ratios).map(([baseline, ratio]) => [`× ${baseline}`, ratio.toFixed(2)] as const),
    ...Object.entries(figures).map(
      ([figure, value]) => [figure, value.toFixed(figure === 'dB' ? 2 : 0)] as const,
    ),
  ]);
}

/** Lines of cells in columns, the first to the left and the others to the right. */
export function aligned(lines: string[][]): string[] {
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  const align = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return lines.map((line) => line.map(align).join('   ').trimEnd());
}

/** A note on whether a figure in this unit is within its target. */
export function againstLimit(unit: string, figure: number, limit: number): string {
  return `the target of at most ${limit} ${unit} is ${figure <= limit ? 'reached' : 'missed'}: ${figure.toPrecision(3)}`;
}

export function table({ name, method, rows, failures, notes }: Comparison): string {
  const records = rows.map(cells);
  const headings = [...new Set(records.flatMap((record) => Object.keys(record)))];
  const lines = [headings, ...records.map((record) => headings.map((heading) => record[heading] ?? ''))];
  const failed = Object.entries(failures).map(
    ([contender, reason]) => `${contender} was not timed. ${reason}`,
  );
  return [`${name}: ${method}`, ...aligned(lines), ...failed, ...notes].join('\n  ');
}
