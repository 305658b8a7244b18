// Puts a texture in the viewer, and has the viewer and the statistics follow the place that is chosen.

import { isFloat, isInteger } from '../../core/formats.ts';
import type { Report } from '../../core/report.ts';
import { alphaTestOf, showCoverage } from './coverage.ts';
import { cubeCamera } from './cube-camera.ts';
import { byId } from './elements.ts';
import { flatCamera } from './flat-camera.ts';
import { figure } from './numbers.ts';
import { chosenPlace, offerPlaces } from './place.ts';
import { measure } from './statistics.ts';
import { type Range, rangeOf } from './texels.ts';
import { formatOf, lastStep, stepsOf, type Texture } from './texture.ts';
import { view } from './viewer.ts';

export interface Preview {
  report: Report;
  texture: Texture;
  /** Its levels before compression. */
  source?: Texture;
}

const lookAround = byId('look-around', HTMLInputElement);
const stretch = byId('stretch', HTMLInputElement);
const cutOut = byId('cut-out', HTMLInputElement);
const layer = byId('layer', HTMLSelectElement);
const flat = flatCamera();
const cube = cubeCamera();
/** With the range of its first level, once that has been needed. */
let shown: (Preview & { ownRange?: Range }) | undefined;

/** Depths and heights often fill a sliver of their format's range, and so do counts. */
function needsStretch(report: Report): boolean {
  const format = formatOf(report);
  const isDeepGrey = format.channels === 1 && (isFloat(format) || (format.bits[0] > 8 && !format.codec));
  return isDeepGrey || isInteger(format) || stepsOf(report).some(({ op }) => op === 'hiz');
}

function stretchedRange(): Range | undefined {
  if (!shown || !stretch.checked) return undefined;
  shown.ownRange ??= rangeOf(shown.texture.levels[0]);
  return shown.ownRange;
}

function draw(): void {
  if (!shown) return;
  const { report, texture, source } = shown;
  const place = chosenPlace(report, texture);
  const [partOf, camera] =
    texture.cube && lookAround.checked ? [place.cubeIn, cube.camera] : [place.pictureIn, flat];
  const range = stretchedRange();
  byId('range').textContent = range ? range.map(figure).join(' to ') : '';
  view({
    picture: partOf(texture),
    source: source && partOf(source),
    camera,
    range,
    cutoff: cutOut.checked ? alphaTestOf(report)?.cutoff : undefined,
    normals: lastStep(report).role === 'normal',
  });
}

function measurePlace(): void {
  if (!shown) return;
  const { name, pictureIn } = chosenPlace(shown.report, shown.texture);
  const state = formatOf(shown.report).codec ? 'decoded' : 'as stored';
  void measure(`${name}, ${state}`, pictureIn(shown.texture), stretchedRange());
}

/** The level, the zoom and the rest stay as they were, so that two results can be compared at one spot. */
export function showPreview(preview: Preview): void {
  const { report, texture } = preview;
  if (!shown || needsStretch(shown.report) !== needsStretch(report)) stretch.checked = needsStretch(report);
  shown = preview;
  const layers = layer.length;
  offerPlaces(report, texture);
  // A new cube opens on +Z, where the middle of a panorama is.
  if (texture.cube && layer.length !== layers) {
    layer.selectedIndex = 4;
    cube.turnTo(4);
  }
  const test = alphaTestOf(report);
  byId('look-around-field').hidden = !texture.cube;
  byId('cut-out-field').hidden = !test;
  byId('cutoff').textContent = String(test?.cutoff);
  byId('viewer').hidden = false;
  showCoverage(report, texture);
  draw();
  measurePlace();
}

layer.addEventListener('input', () => cube.turnTo(layer.selectedIndex % 6));
for (const id of ['level', 'layer', 'axis', 'slice', 'stretch']) {
  byId(id).addEventListener('input', draw);
  // A slider sends this only once it is let go.
  byId(id).addEventListener('change', measurePlace);
}
for (const control of [lookAround, cutOut]) control.addEventListener('input', draw);
