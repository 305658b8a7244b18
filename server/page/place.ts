// The choice of level, and of the layer, face or slice in it.

import type { Report } from '../../core/report.ts';
import { FACES } from './cube-camera.ts';
import { byId } from './elements.ts';
import { psnrText, sizeText } from './numbers.ts';
import { type Axis, layersOf, sliceCount, sliceOf } from './slices.ts';
import type { Picture } from './texels.ts';
import type { Texture } from './texture.ts';

export interface Place {
  /** Such as "level 2, face +X". */
  name: string;
  /** The layer, face or slice. */
  pictureIn: (texture: Texture) => Picture;
  /** The six faces of the cube that it belongs to. */
  cubeIn: (texture: Texture) => Picture;
}

const level = byId('level', HTMLSelectElement);
const layer = byId('layer', HTMLSelectElement);
const axis = byId('axis', HTMLSelectElement);
const slice = byId('slice', HTMLInputElement);

/** The choice stays if there are as many options as before. */
function offer(select: HTMLSelectElement, labels: string[]): void {
  const kept = select.length === labels.length ? select.selectedIndex : 0;
  select.replaceChildren(...labels.map((label, index) => new Option(label, String(index))));
  select.selectedIndex = kept;
}

export function levelNumber({ options }: Report, index: number): number {
  return Number(options.onlyLevel ?? 0) + index;
}

export function offerPlaces(report: Report, { cube }: Texture): void {
  const [{ depth, layers }] = report.levels;
  const psnrs = report.figures.psnrByLevel as (number | null)[] | undefined;
  const levels = report.levels.map(
    (size, index) =>
      `${levelNumber(report, index)}: ${sizeText(size)}${psnrs ? `, ${psnrText(psnrs[index])}` : ''}`,
  );
  offer(level, levels);
  offer(
    layer,
    Array.from({ length: layers }, (_, index) => (cube ? `${index}: ${FACES[index % 6]}` : `${index}`)),
  );
  byId('layer-field').hidden = layers === 1;
  byId('slice-field').hidden = depth === undefined;
}

/** The slider keeps its place along the axis when the number of slices changes. */
function chosenSlice(count: number): number {
  const share = (slice.valueAsNumber + 0.5) / (Number(slice.max) + 1);
  slice.max = String(count - 1);
  slice.valueAsNumber = Math.floor(share * count);
  byId('slice-number').textContent = `${slice.value} of 0–${slice.max}`;
  return slice.valueAsNumber;
}

export function chosenPlace(report: Report, texture: Texture): Place {
  const [index, at, across] = [level.selectedIndex, layer.selectedIndex, axis.value as Axis];
  const { depth, layers } = report.levels[index];
  const name = `level ${levelNumber(report, index)}`;
  const cubeIn = ({ levels }: Texture): Picture => layersOf(levels[index], at - (at % 6), 6);
  if (depth === undefined) {
    const pictureIn = ({ levels }: Texture): Picture => layersOf(levels[index], at);
    return { name: layers > 1 ? `${name}, layer ${layer.options[at].text}` : name, pictureIn, cubeIn };
  }
  const number = chosenSlice(sliceCount(texture.levels[index], across));
  const pictureIn = ({ levels }: Texture): Picture => sliceOf(levels[index], across, number);
  return { name: `${name}, slice ${across} = ${number}`, pictureIn, cubeIn };
}
