// The service's passes for a chain of levels, with textures in place of its buffers. A pass reads one level and
// writes the next ones. A texture that cannot be bound goes through a buffer of padded rows, in bands.

import type { Reduction, Step } from '../../core/steps.ts';
import { rowBytes, type Shape } from '../../core/texture.ts';
import { bandRows } from '../passes/bands.ts';
import { HALVING_KERNELS } from '../passes/halve.ts';
import { lower } from '../passes/lower.ts';
import { alignUp, formatConstant, type Band, type Pass, type Rows, type WgslPart } from '../passes/pass.ts';
import { shaderOf, type Shader } from './compile.ts';
import { bindingBytes, bufferBinding, Draft, striding, UNIFORM_BYTES, type Binding } from './draft.ts';
import { canLoad, canStore, formatOf, loading, storing, type TextureLevel } from './textures.ts';
import type { Work } from './work.ts';

export interface Chain {
  /** The source, then each level that is made from the one before. */
  steps: Step[];
  /** One for each step. */
  levels: TextureLevel[];
  reduction: Reduction;
  /** The source's first channel stands for all four. */
  grey: boolean;
}

/** A pass with the levels that it reads and writes. */
interface Leg {
  pass: Pass;
  from: TextureLevel;
  to: TextureLevel[];
}

/** What a band keeps in the buffers of padded rows. */
interface Staging {
  band: Band;
  read: Rows;
  bytesIn: number;
  /** Of each output, and then of their end. */
  offsets: number[];
}

const ROW_ALIGNMENT = 256;
/** The resampler's byte offsets have 32 bits. */
const DIRECT_BAND_BYTES = 2 ** 30;
const COPIED_BAND_BYTES = 64 << 20;
const PLACE_BYTES = 112;

const ROUNDS: Record<Reduction, string> = { average: '0', min: '-1', max: '1', minmax: '-1, 1, -1, 1' };
const FOR_TEXTURES: Partial<Record<WgslPart, WgslPart>> = { halveBuffers: 'textureHalve', buffers: 'textureResample' };

function pitchOf(shape: Shape): number {
  return alignUp(rowBytes(shape), ROW_ALIGNMENT);
}

function legsOf({ limits, adapterInfo }: GPUDevice, { steps, levels }: Chain): Leg[] {
  // Barriers cost a software adapter many times what they save.
  const tiled = !adapterInfo?.isFallbackAdapter;
  const widest = limits.maxComputeInvocationsPerWorkgroup >= 256 ? 6 : 5;
  const fusion = { halvingKernels: HALVING_KERNELS, halvings: tiled ? widest : 2, tailTexels: 0, specializes: tiled };
  const legs: Leg[] = [];
  for (let at = 1; at < steps.length; at += legs.at(-1)!.to.length) {
    const most = canStore(levels[at].texture) ? limits.maxStorageTexturesPerShaderStage : widest;
    const [pass] = lower(steps.slice(at, at + most), fusion, new Map([[steps[at - 1], true]]));
    legs.push({ pass, from: levels[at - 1], to: levels.slice(at, at + pass.outputs.length) });
  }
  return legs;
}

function stagingsOf(device: GPUDevice, { pass, from, to }: Leg): Staging[] {
  const direct = canLoad(from.texture) && canStore(to[0].texture);
  // Half a binding leaves room for padding, and for the rows that bands share.
  const bytes = direct ? DIRECT_BAND_BYTES : Math.min(bindingBytes(device) / 2, COPIED_BAND_BYTES);
  return bandRows(pass, { bytes, work: Infinity }).map((rows) => {
    const band = pass.band(rows);
    const [{ first }, last] = [band.sourceRows[0], band.sourceRows.at(-1)!];
    const read = { first, count: last.first + last.count - first };
    const offsets = [0];
    for (const [at, { count }] of band.regions.entries()) offsets.push(offsets[at] + count * pitchOf(pass.outputs[at]));
    return { band, read, bytesIn: read.count * pitchOf(pass.inputs[0]), offsets };
  });
}

/** The pass's kernel between a load and a store that suit the textures, and the views that those bind. */
function shaderFor(chain: Chain, { pass: { kernel }, from, to }: Leg): [Shader, Binding[]] {
  const load = canLoad(from.texture) ? loading(from, chain.grey && from === chain.levels[0]) : undefined;
  const store = canStore(to[0].texture) ? storing(to) : undefined;
  const prelude = [
    kernel.prelude,
    formatConstant(formatOf(to[0].texture)).replace('FORMAT', 'TEXEL'),
    `const ROUNDS = vec4i(${ROUNDS[chain.reduction]});`,
    load?.[0],
    store?.[0],
  ];
  const wgsl: WgslPart[] = [
    ...kernel.wgsl.map((part) => FOR_TEXTURES[part] ?? part),
    'texturePlace',
    'textureTexel',
    load ? 'textureLoad' : 'textureCopiedIn',
    store ? 'textureStore' : 'textureCopiedOut',
  ];
  const views = [...(load ? [load[1]] : []), ...(store?.[1] ?? [])];
  return [shaderOf({ name: kernel.name, prelude: prelude.join('\n'), wgsl }), views];
}

function bandBindings(draft: Draft, { params, sourceRows }: Band): Binding[] {
  const buffer = draft.words(params, UNIFORM_BYTES);
  const rows = sourceRows.flatMap(({ first, count }) => Array.from({ length: count }, (_, row) => first + row));
  return [
    bufferBinding(0, 'read-only-storage', { buffer }),
    bufferBinding(4, 'read-only-storage', { buffer: draft.words(rows) }),
    bufferBinding(5, 'uniform', { buffer, size: UNIFORM_BYTES }),
  ];
}

async function addLeg(
  draft: Draft,
  chain: Chain,
  leg: Leg,
  stagings: Staging[],
  buffers: { copiedIn?: GPUBuffer; copiedOut?: GPUBuffer },
): Promise<void> {
  const { pass, from, to } = leg;
  const { copiedOut } = buffers;
  const copiedIn = canLoad(from.texture) ? undefined : buffers.copiedIn;
  const [shader, bindings] = shaderFor(chain, leg);
  bindings.push(bufferBinding(3, 'read-only-storage', { buffer: draft.words(pass.table) }));
  if (copiedIn) bindings.push(bufferBinding(1, 'read-only-storage', { buffer: copiedIn }));
  if (copiedOut) bindings.push(bufferBinding(2, 'storage', { buffer: copiedOut }));

  const [source] = pass.inputs;
  for (const { band, read, offsets } of stagings) {
    const shared = [...bindings, ...bandBindings(draft, band)];
    const written = band.regions.flatMap(({ first }, at) => [first, offsets[at], pitchOf(pass.outputs[at]), 0]);
    const workgroups = band.workgroups ?? striding(pass.outputs[0].width * band.regions[0].count);
    for (let layer = 0; layer < from.texture.depthOrArrayLayers; layer++) {
      if (copiedIn) {
        const rows = { buffer: copiedIn, bytesPerRow: pitchOf(source) };
        const origin = [0, read.first, layer];
        draft.copy((encoder) => encoder.copyTextureToBuffer({ ...from, origin }, rows, [source.width, read.count]));
      }
      const place = draft.words([layer, read.first, pitchOf(source), 0, ...written], PLACE_BYTES);
      await draft.dispatch(shader, [[...shared, bufferBinding(6, 'uniform', { buffer: place })]], workgroups);
      if (!copiedOut) continue;
      for (const [at, { first, count }] of band.regions.entries()) {
        const rows = { buffer: copiedOut, offset: offsets[at], bytesPerRow: pitchOf(pass.outputs[at]) };
        const target = { ...to[at], origin: [0, first, layer] };
        draft.copy((encoder) => encoder.copyBufferToTexture(rows, target, [pass.outputs[at].width, count]));
      }
    }
  }
}

export function prepareChain(device: GPUDevice, chain: Chain): Promise<Work> {
  return Draft.work(device, async (draft) => {
    const legs = legsOf(device, chain);
    const stagings = legs.map((leg) => stagingsOf(device, leg));
    const largest = (copies: (leg: Leg) => boolean, bytes: (staging: Staging) => number): GPUBuffer | undefined => {
      const sizes = legs.flatMap((leg, at) => (copies(leg) ? stagings[at].map(bytes) : []));
      return sizes.length > 0 ? draft.storage(Math.max(...sizes)) : undefined;
    };
    const buffers = {
      copiedIn: largest(({ from }) => !canLoad(from.texture), ({ bytesIn }) => bytesIn),
      copiedOut: largest(({ to }) => !canStore(to[0].texture), ({ offsets }) => offsets.at(-1)!),
    };
    for (const [at, leg] of legs.entries()) await addLeg(draft, chain, leg, stagings[at], buffers);
  });
}
