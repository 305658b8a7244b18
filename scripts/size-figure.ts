// Writes docs/size.svg from the output of `npm run bench -- size/ --json FILE`, in one file or several.

import { readFileSync, writeFileSync } from 'node:fs';
import type { Comparison, Row } from '../bench/comparison.ts';
import { BLUE, curveChart, GREEN, GREY, ORANGE, PURPLE, RED, type Curve, type Point } from './plot.ts';

const COLORS = { uastc: BLUE, etc1s: GREEN, bc7: ORANGE, 'astc-4x4': PURPLE, 'astc-6x6': RED };

const comparisons = process.argv
  .slice(2)
  .flatMap((path) => (JSON.parse(readFileSync(path, 'utf8')) as { comparisons: Comparison[] }).comparisons);

function pointOf({ figures }: Row): Point {
  return { x: figures.kB, y: figures.dB };
}

const [ours, peers]: Curve[][] = [[], []];
for (const [format, color] of Object.entries(COLORS)) {
  const rows = comparisons.findLast(({ name }) => name === `size/${format}`)?.rows;
  if (!rows)
    throw new Error(
      `size/${format} is missing; give the files that "npm run bench -- size/ --json FILE" wrote`,
    );
  const label = format.toUpperCase().replace('-', ' ').replace('X', '×');
  const peer = rows.find(({ name }) => name === 'ktx create');
  ours.push({ label, color, points: rows.filter((row) => row !== peer).map(pointOf) });
  if (peer)
    peers.push({
      label: `ktx, ${label}`,
      color: GREY,
      points: [{ ...pointOf(peer), label: `ktx, ${label}` }],
    });
}
const title = 'Mean PSNR in dB against kB for a 512² crop, at quality 0, 25, 50, 75 and 100';
writeFileSync('docs/size.svg', curveChart(title, { x: 50, y: 2 }, [...ours, ...peers]));
