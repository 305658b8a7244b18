import { FORMATS } from '../../../core/formats.ts';
import type { ArrangeStep, BleedStep, MergeStep } from '../../../core/steps/host.ts';
import { createImage, type Image } from '../../../core/texture.ts';
import { channelOf } from './channel.ts';

/** An image's bytes in the widest elements that divide `bytes`. A thread's own copy is always aligned. */
function elements(
  { data: { buffer, byteOffset, length } }: Image,
  bytes: number,
): Uint8Array | Uint16Array | Uint32Array {
  if (bytes >= 4) return new Uint32Array(buffer, byteOffset, length / 4);
  return bytes === 2
    ? new Uint16Array(buffer, byteOffset, length / 2)
    : new Uint8Array(buffer, byteOffset, length);
}

export function arrange(step: ArrangeStep, [input]: Image[]): Image {
  const output = createImage(step);
  const { bytes } = FORMATS[step.format];
  const [from, to] = [elements(input, bytes), elements(output, bytes)];
  const count = bytes / from.BYTES_PER_ELEMENT;
  const across = step.mirrorX ? -count : count;
  const down = (step.mirrorY ? -count : count) * input.width;
  const [xStride, yStride] = step.transpose ? [down, across] : [across, down];
  const corner = -Math.min(across, 0) * (input.width - 1) - Math.min(down, 0) * (input.height - 1);
  for (let y = 0, out = 0; y < step.height; y++) {
    for (let x = 0, at = corner + y * yStride; x < step.width; x++, at += xStride) {
      for (let element = 0; element < count; element++) to[out++] = from[at + element];
    }
  }
  return output;
}

export function merge(step: MergeStep, inputs: Image[]): Image {
  const output = createImage(step);
  const bytes = FORMATS[step.format].bytes / 4;
  const to = elements(output, bytes);
  for (const [channel, input] of step.from.entries()) {
    const from = elements(inputs[input], bytes);
    for (let at = channel; at < to.length; at += 4) to[at] = from[at];
  }
  return output;
}

/** A breadth-first flood from the texels that show. It changes its input. */
export function bleed(step: BleedStep, [image]: Image[]): Image {
  const { format, width, height, wrap, radius = Infinity } = step;
  const alpha = channelOf(image, 3);
  const texels = elements(image, 4);
  const words = FORMATS[format].bytes / 4;
  const count = width * height;
  const UNREACHED = 0xffffffff;
  const distances = new Uint32Array(count).fill(UNREACHED);
  const queue = new Uint32Array(count);
  let end = 0;
  for (let texel = 0; texel < count; texel++) {
    if (!(alpha.valueOf(alpha.field(texel)) > 0)) continue;
    distances[texel] = 0;
    queue[end++] = texel;
  }

  // Past an edge lies the far side where the texture repeats, and otherwise the texel itself.
  const [lapX, lapY] = [wrap[0] === 'repeat' ? width - 1 : 0, wrap[1] === 'repeat' ? count - width : 0];
  const around = new Uint32Array(4);
  for (let head = 0; head < end; head++) {
    const texel = queue[head];
    if (distances[texel] > radius) break;
    const x = texel % width;
    around[0] = x > 0 ? texel - 1 : texel + lapX;
    around[1] = x < width - 1 ? texel + 1 : texel - lapX;
    around[2] = texel >= width ? texel - width : texel + lapY;
    around[3] = texel < count - width ? texel + width : texel - lapY;
    let nearer = -1;
    for (const neighbour of around) {
      if (nearer < 0 && distances[neighbour] < distances[texel]) nearer = neighbour;
      if (distances[neighbour] !== UNREACHED) continue;
      distances[neighbour] = distances[texel] + 1;
      queue[end++] = neighbour;
    }
    if (nearer < 0) continue;
    const own = alpha.field(texel);
    for (let word = 0; word < words; word++) texels[texel * words + word] = texels[nearer * words + word];
    alpha.setField(texel, own);
  }
  return image;
}
