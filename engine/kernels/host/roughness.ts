import type { RoughnessStep } from '../../../core/steps/host.ts';
import type { Image } from '../../../core/texture.ts';
import { channelOf } from './channel.ts';

/** Of 1 − r², as much as float32 means of unit vectors can be off by. */
const NOISE = 1 / 262144;

/** Adds the normals' variance to GGX's α², which is perceptual roughness to the fourth. It changes its first input. */
export function widenRoughness(step: RoughnessStep, [image, { data }]: Image[]): Image {
  const normals = new Float32Array(data.buffer, data.byteOffset, data.length / 4);
  const channels = step.channels.map((channel) => channelOf(image, channel));
  for (let texel = 0; texel < step.width * step.height; texel++) {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) squared += normals[4 * texel + axis] * normals[4 * texel + axis];
    if (squared >= 1 - NOISE) continue;
    const variance = (2 * (1 - NOISE - squared)) / (Math.sqrt(squared) * (3 - squared));
    for (const channel of channels) {
      const roughness = channel.valueOf(channel.field(texel));
      const alpha = roughness * roughness;
      channel.setField(texel, channel.fieldOf(Math.sqrt(Math.sqrt(Math.min(alpha * alpha + variance, 1)))));
    }
  }
  return image;
}
