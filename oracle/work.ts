// The pieces of work that threads can do for the oracle. Each takes plain data and images, and gives plain data.

export { judgeStrip } from './blocks/judge.ts';
export { countRows } from './counts.ts';
export { harmonicFigures } from './figures/harmonics.ts';
export { summarize } from './figures/stats.ts';
export { readingsOf } from './intermediates.ts';
export { judgeBand } from './judge.ts';
