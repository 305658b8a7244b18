// What an alpha test leaves of each level.

import type { Report } from '../../core/report.ts';
import { screenColors } from './colors.ts';
import { byId, element, show } from './elements.ts';
import { flatCamera } from './flat-camera.ts';
import { sizeText } from './numbers.ts';
import { paint, paletteOf } from './paint.ts';
import { levelNumber } from './place.ts';
import { layersOf } from './slices.ts';
import { type Picture, texelAt } from './texels.ts';
import { stepsOf, type Texture } from './texture.ts';

interface AlphaTest {
  cutoff: number;
  /** The share of texels that pass, by the number of the level. */
  coverage: number[];
}

const THUMBNAIL_PIXELS = 64;

export function alphaTestOf(report: Report): AlphaTest | undefined {
  const { figures } = report;
  const steps = stepsOf(report);
  // `pack` keeps the levels of the step before it.
  const maker = steps.findLastIndex(({ op }) => op !== 'pack');
  const cutoff = steps[maker]?.alphaCutoff;
  const coverage = figures.coverage ?? (figures.steps as Report['figures'][] | undefined)?.[maker]?.coverage;
  return typeof cutoff === 'number' && coverage ? { cutoff, coverage: coverage as number[] } : undefined;
}

function thumbnail(picture: Picture, cutoff: number): HTMLCanvasElement {
  const canvas = element('canvas', {});
  const colorOf = screenColors(picture, { stops: 0, channels: 'rgba', cutoff });
  const palette = paletteOf(picture, (index) => colorOf(texelAt(picture, index)));
  paint(canvas, flatCamera()(picture, [THUMBNAIL_PIXELS, THUMBNAIL_PIXELS], 0), palette);
  return canvas;
}

function chooseLevel(index: number): void {
  const level = byId('level', HTMLSelectElement);
  level.selectedIndex = index;
  for (const type of ['input', 'change']) level.dispatchEvent(new Event(type));
}

export function showCoverage(report: Report, { levels }: Texture): void {
  const test = alphaTestOf(report);
  if (!test) return show('coverage');
  const buttons = levels.map((level, index) => {
    const number = levelNumber(report, index);
    const button = element(
      'button',
      { type: 'button', title: `Show level ${number}` },
      thumbnail(layersOf(level, 0), test.cutoff),
      element('strong', {}, `${(100 * test.coverage[number]).toFixed(1)} %`),
      element('small', {}, sizeText(level)),
    );
    button.addEventListener('click', () => chooseLevel(index));
    return button;
  });
  const heading = element('h2', {}, `Coverage: texels with alpha ≥ ${test.cutoff}`);
  show('coverage', heading, element('div', { className: 'thumbnails' }, ...buttons));
}
