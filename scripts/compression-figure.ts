// Writes docs/compression.svg from the output of `npm run bench -- quality --json FILE`, in one file or several.

import { readFileSync, writeFileSync } from 'node:fs';
import { FAMILIES, mean, type Family } from '../bench/blocks/marks.ts';
import type { Comparison } from '../bench/comparison.ts';
import { EFFORTS } from '../core/steps/blocks.ts';
import { BLUE, GREEN, GREY, scatterChart, type Panel, type Point } from './plot.ts';

const OURS: Record<string, string> = { 'texkiln cpu': BLUE, 'texkiln gpu': GREEN };

const comparisons = process.argv
  .slice(2)
  .flatMap((path) => (JSON.parse(readFileSync(path, 'utf8')) as { comparisons: Comparison[] }).comparisons);

function panelOf([family, { marks }]: [string, Family]): Panel {
  const measured = EFFORTS.flatMap((effort) => {
    const rows = comparisons.findLast(({ name }) => name === `quality/${family}/${effort}`)?.rows ?? [];
    return rows.map(({ name, medianMs, figures }) => ({ name, x: medianMs, y: figures.dB }));
  });
  const ours = Object.entries(OURS).map(([backend, color]) => ({
    color,
    points: measured.filter(({ name }) => name === backend).map(({ x, y }): Point => ({ x, y })),
  }));
  const peers = measured
    .filter(({ name }) => !(name in OURS))
    .map(({ name, x, y }) => ({ color: GREY, points: [{ x, y, label: name }] }));
  return {
    title: family.toUpperCase().replace('+', ' and '),
    series: [...ours, ...peers].filter(({ points }) => points.length > 0),
    levels: EFFORTS.map((effort) => ({ label: marks[effort].encoder, y: mean(marks[effort].psnr) })),
  };
}

const panels = Object.entries(FAMILIES)
  .map(panelOf)
  .filter(({ series }) => series.length > 0);
if (panels.length === 0) throw new Error('give the files that "npm run bench -- quality --json FILE" wrote');
const legend = Object.entries(OURS).map(([name, color]) => ({ label: `${name}: fast, normal, best`, color }));
const title = 'Mean PSNR in dB against ms for a 512² crop; up and left is better';
writeFileSync('docs/compression.svg', scatterChart(title, legend, panels));
