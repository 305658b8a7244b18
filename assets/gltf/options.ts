// The options of `gltf`. Most are those of mips, and apply to every texture. Materials and samplers give the others.

import * as z from 'zod';
import { parseOptions } from '../../core/job.ts';
import { didYouMean } from '../../core/nearest-name.ts';
import { mips } from '../../core/operations/mips.ts';
import type { Operation, Values } from '../../core/operations/operation.ts';
import { flag, type Option, type OptionHelp } from '../../core/option-types.ts';
import { SLOT_NAMES } from './texture-uses.ts';

/** One value for all slots, or values by the slot's name. `default` is for the slots that are not named. */
export type BySlot<Value> = Value | { [slot: string]: Value };

const DEFAULT = 'default';

/** `normal` is short for `normalTexture`. */
function slotNamed(given: string): string | undefined {
  const name = given.toLowerCase();
  return [DEFAULT, ...SLOT_NAMES].find((slot) => [name, `${name}texture`].includes(slot.toLowerCase()));
}

/** As text, `60,normalTexture=90`. */
function entriesOf(given: unknown): [slot: string, value: unknown][] {
  if (typeof given === 'object' && given !== null && !Array.isArray(given)) return Object.entries(given);
  if (typeof given !== 'string') return [[DEFAULT, given]];
  return given.split(',').map((entry) => {
    const at = entry.indexOf('=');
    return [at < 0 ? DEFAULT : entry.slice(0, at).trim(), entry.slice(at + 1)];
  });
}

function bySlot<Value>(single: Option<Value>, help: OptionHelp): Option<BySlot<Value>> {
  function parse(given: unknown, context: z.RefinementCtx): unknown {
    const values: Record<string, Value> = {};
    for (const [name, value] of entriesOf(given)) {
      const slot = slotNamed(name);
      const { data, error } = single.safeParse(value ?? undefined);
      if (!slot) {
        const advice = didYouMean(name, SLOT_NAMES, `the slots are ${SLOT_NAMES.join(', ')}`);
        context.addIssue(`${JSON.stringify(name)} is no texture slot; ${advice}`);
      } else if (slot in values) context.addIssue(`it has two values for ${slot}; give one`);
      else if (error) context.addIssue(error.issues[0].message);
      else if (data !== undefined) values[slot] = data;
    }
    return Object.keys(values).join() === DEFAULT ? values[DEFAULT] : values;
  }
  const value = single.unwrap();
  const schema: z.ZodType<BySlot<Value>> = z.preprocess(parse, z.union([value, z.record(z.string(), value)]));
  return schema.optional().meta({ ...help });
}

const { preset, encode, quality, effort, minPsnr, size, filter, zstd, backend, verify, strict, allow } =
  mips.options;

const SLOT_OPTIONS = {
  preset: bySlot(preset, {
    description:
      'web: UASTC with rate-distortion optimization. web-small: ETC1S for colour. preset, encode, quality, effort and minPsnr take a value for each slot, as in web-small,emissiveTexture=web.',
  }),
  encode: bySlot(encode, {
    description: "uastc or etc1s, or none to keep a slot's images, as in etc1s,normalTexture=uastc.",
    defaultText: 'uastc',
  }),
  quality: bySlot(quality, {
    description: 'From 0 to 100. Trades the picture for the size of the file, as in 50,normalTexture=90.',
    defaultText: 'as in mips',
  }),
  effort: bySlot(effort, {
    description: 'How far the encoder searches: fast, normal or best.',
    defaultText: 'normal',
  }),
  minPsnr: bySlot(minPsnr, {
    description: 'Fail if compression leaves a level with a lower PSNR, in dB, as in 28,normalTexture=36.',
  }),
};

const fallback = flag({
  description: 'Keep the original images too, for loaders without KHR_texture_basisu.',
});

export const gltf = {
  summary: "Compress a glTF model's textures, each as its material and sampler require",
  options: { ...SLOT_OPTIONS, fallback, size, filter, zstd, backend, verify, strict, allow },
} satisfies Operation;

export type GltfOptions = Values<typeof gltf.options>;

export function parseGltfOptions(given: Record<string, unknown>): GltfOptions {
  return parseOptions('gltf', gltf.options, given);
}

/** The options of mips for an image in these slots. Of several that an option names, the first counts. */
export function optionsForSlots(options: GltfOptions, slots: string[]): Record<string, unknown> {
  const { fallback: _fallback, strict: _strict, allow: _allow, ...shared } = options;
  const entries = Object.entries(shared).map(([name, value]) => {
    if (typeof value !== 'object') return [name, value] as const;
    return [name, value[Object.keys(value).find((slot) => slots.includes(slot)) ?? DEFAULT]] as const;
  });
  return Object.fromEntries(entries);
}
