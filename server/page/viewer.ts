// How the picture is shown: alone, against its source or as their difference, with the exposure and channels chosen.

import { isFloat } from '../../core/formats.ts';
import type { Camera } from './camera.ts';
import { difference, heatColor, type Look, screenColors } from './colors.ts';
import { FACES } from './cube-camera.ts';
import { byId, element, show } from './elements.ts';
import { figure } from './numbers.ts';
import { type Palette, paletteOf } from './paint.ts';
import { showScene } from './stage.ts';
import { type Picture, texelAt } from './texels.ts';

export interface Subject extends Pick<Look, 'range' | 'cutoff' | 'normals'> {
  /** One layer, or the six faces of a cube. */
  picture: Picture;
  /** The same before compression. */
  source?: Picture;
  camera: Camera;
}

const channels = byId('channels', HTMLSelectElement);
const exposure = byId('exposure', HTMLInputElement);
const whiteAt = byId('white-at', HTMLSelectElement);
let subject: Subject | undefined;

function valuesAt(picture: Picture, index: number): string {
  return texelAt(picture, index)
    .map((value, channel) => `${'RGBA'[channel]} ${figure(value)}`)
    .join(' ');
}

function inspect({ picture, source }: Subject, index: number): void {
  const { width, height, layers } = picture;
  const row = Math.floor(index / width);
  const face = layers > 1 ? ` of ${FACES[Math.floor(row / height)]}` : '';
  const lines = [`Texel ${index % width}, ${row % height}${face}: ${valuesAt(picture, index)}`];
  if (source) lines.push(`Source: ${valuesAt(source, index)}`);
  show('texel', ...lines.map((line) => element('span', {}, line)));
}

function colorPalette(picture: Picture, look: Look): Palette {
  const colorOf = screenColors(picture, look);
  return paletteOf(picture, (index) => colorOf(texelAt(picture, index)));
}

function differencePalette(picture: Picture, source: Picture, look: Look): Palette {
  const { format } = picture;
  const white = Number(whiteAt.value);
  const codes = Math.round(white * (2 ** format.bits[0] - 1));
  show('white-unit', isFloat(format) ? 'of the texel’s brightness' : `of the range, or ${codes} codes`);
  return paletteOf(picture, (index) =>
    heatColor(difference(format, look.channels, texelAt(picture, index), texelAt(source, index)) / white),
  );
}

function update(): void {
  const shown = subject;
  if (!shown) return;
  const { picture, source, camera, ...options } = shown;
  const stops = exposure.valueAsNumber;
  const look = { ...options, stops, channels: channels.value };
  const view = source ? byId('views').querySelector<HTMLInputElement>(':checked')!.value : 'result';
  byId('views').hidden = !source;
  byId('heat-scale').hidden = view !== 'difference';
  byId('exposure-field').hidden = view === 'difference';
  byId('stops').textContent = `${stops > 0 ? '+' : ''}${stops} EV`;
  showScene({
    picture,
    camera,
    palette: view === 'difference' ? differencePalette(picture, source!, look) : colorPalette(picture, look),
    sourcePalette: view === 'slider' ? colorPalette(source!, look) : undefined,
    inspect: (index) => inspect(shown, index),
  });
}

export function view(next: Subject): void {
  subject = next;
  update();
}

for (const control of [byId('views'), channels, exposure, whiteAt]) control.addEventListener('input', update);
