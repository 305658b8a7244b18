// Writes docs/coverage.svg: `npx tsx scripts/coverage-figure.ts leaf1.png leaf2.png`, for 8-bit images of one size.

import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { createEngine } from '../engine/index.ts';
import { BLUE, lineChart, type Line } from './plot.ts';

const LEVELS = 9;

const engine = await createEngine({ oneShot: true });
const lines: Line[] = [];
let ticks: string[] = [];
for (const [index, path] of process.argv.slice(2).entries()) {
  for (const alphaCutoff of [0.5, undefined]) {
    const result = await engine.run({ op: 'mips', container: 'raw', levels: LEVELS, alphaCutoff }, [
      readFileSync(path),
    ]);
    const bytes = result.bytes();
    const values = result.report.levels.map(({ offset, byteLength }) => {
      const passing = bytes
        .subarray(offset, offset + byteLength)
        .filter((code, at) => at % 4 === 3 && code >= 128);
      return (400 * passing.length) / byteLength;
    });
    const label = `${basename(path).split(/[_.]/)[0]}, ${alphaCutoff ? 'with' : 'without'}`;
    lines.push({ label, values, color: index === 0 ? BLUE : '#cf5f00', dashed: !alphaCutoff });
    ticks = result.report.levels.map(({ width }) => `${width}²`);
    console.log(label, values.map((value) => value.toFixed(2)).join(' '));
  }
}
await engine.close();
writeFileSync(
  'docs/coverage.svg',
  lineChart('Texels that pass an alpha test at 0.5, with and without alphaCutoff', ticks, lines),
);
