// The service's passes for a chain of levels, with textures in place of its buffers. A texture that a kernel
// cannot bind goes through a buffer of padded rows.

import type { Reduction } from '../../core/steps/resample.ts';
import { formatConstant, type Band, type WgslPart } from '../kernels/shared/pass.ts';
import { shaderOf, type Shader } from './compile.ts';
import { bufferBinding, Draft, striding, UNIFORM_BYTES, type Binding } from './draft.ts';
import { legsOf, pitchOf, type Chain, type Leg, type Stretch } from './legs.ts';
import { canStore, formatOf, loading, storing } from './textures.ts';
import type { Work } from './work.ts';

/** What all the dispatches of a chain share. */
interface Setting {
  draft: Draft;
  chain: Chain;
  /** Constants of texture-texel.wgsl. */
  prelude: string;
  copiedIn: GPUBuffer;
  copiedOut: GPUBuffer;
}

const PLACE_BYTES = 112;
const ROUNDS: Record<Reduction, string> = { average: '0', min: '-1', max: '1', minmax: '-1, 1, -1, 1' };
const FOR_TEXTURES: Partial<Record<WgslPart, WgslPart>> = {
  halveBlocks: 'textureQuadrants',
  halveBuffers: 'textureHalve',
  buffers: 'textureResample',
};

/** The pass's kernel between a load and a store that suit the textures, and what those bind. */
function kernelFor({ chain, prelude, copiedIn, copiedOut }: Setting, leg: Leg): [Shader, Binding[]] {
  const {
    pass: { kernel },
    from,
    loads,
    stores,
  } = leg;
  const [load, source] = loads
    ? loading(from, chain.grey && from === chain.levels[0])
    : ['', bufferBinding(1, 'read-only-storage', { buffer: copiedIn })];
  const [store, targets] = stores
    ? storing(leg.to)
    : ['', [bufferBinding(2, 'storage', { buffer: copiedOut })]];
  const wgsl: WgslPart[] = [
    ...kernel.wgsl.map((part) => FOR_TEXTURES[part] ?? part),
    'texturePlace',
    'textureTexel',
    loads ? 'textureLoad' : 'textureCopiedIn',
    stores ? 'textureStore' : 'textureCopiedOut',
  ];
  const shader = shaderOf({
    name: kernel.name,
    prelude: [kernel.prelude, prelude, load, store].join('\n'),
    wgsl,
  });
  return [shader, [source, ...targets]];
}

function bandBindings(draft: Draft, { params, sourceRows }: Band): Binding[] {
  const buffer = draft.words(params, UNIFORM_BYTES);
  const rows = sourceRows.flatMap(({ first, count }) =>
    Array.from({ length: count }, (_, row) => first + row),
  );
  return [
    bufferBinding(0, 'read-only-storage', { buffer }),
    bufferBinding(4, 'read-only-storage', { buffer: draft.words(rows) }),
    bufferBinding(5, 'uniform', { buffer, size: UNIFORM_BYTES }),
  ];
}

function placeBinding(draft: Draft, words: number[]): Binding {
  return bufferBinding(6, 'uniform', { buffer: draft.words(words, PLACE_BYTES) });
}

function copyIn({ draft, copiedIn }: Setting, { pass, from }: Leg, { read }: Stretch, layer: number): void {
  const [source] = pass.inputs;
  const rows = { buffer: copiedIn, bytesPerRow: pitchOf(source) };
  const origin = [0, read.first, layer];
  draft.copy((encoder) => encoder.copyTextureToBuffer({ ...from, origin }, rows, [source.width, read.count]));
}

/** By a dispatch where the texture has storage, so that a pass can hold the work. */
async function copyOut(
  setting: Setting,
  { pass, to }: Leg,
  { band, offsets }: Stretch,
  layer: number,
): Promise<void> {
  const { draft, prelude, copiedOut: buffer } = setting;
  for (const [at, { first, count }] of band.regions.entries()) {
    const [offset, bytesPerRow, size] = [
      offsets[at],
      pitchOf(pass.outputs[at]),
      [pass.outputs[at].width, count],
    ];
    if (count === 0) continue;
    if (!canStore(to[at].texture)) {
      const target = { ...to[at], origin: [0, first, layer] };
      draft.copy((encoder) => encoder.copyBufferToTexture({ buffer, offset, bytesPerRow }, target, size));
      continue;
    }
    const [store, targets] = storing([to[at]]);
    const wgsl: WgslPart[] = [
      'texel',
      'floatBits',
      'texturePlace',
      'textureTexel',
      'textureCopiedIn',
      'textureStore',
      'textureRows',
    ];
    const bindings = [
      bufferBinding(1, 'read-only-storage', { buffer, offset }),
      bufferBinding(5, 'uniform', { buffer: draft.words(size) }),
      placeBinding(draft, [layer, 0, bytesPerRow, 0, first]),
      ...targets,
    ];
    const shader = shaderOf({ name: 'rows', prelude: `${prelude}\n${store}`, wgsl });
    await draft.dispatch(
      shader,
      [bindings],
      size.map((length) => Math.ceil(length / 8)),
    );
  }
}

async function addLeg(setting: Setting, leg: Leg): Promise<void> {
  const { draft } = setting;
  const { pass } = leg;
  const [shader, ends] = kernelFor(setting, leg);
  const table = bufferBinding(3, 'read-only-storage', { buffer: draft.words(pass.table) });
  for (const stretch of leg.stretches) {
    const { band, read, offsets } = stretch;
    const bindings = [...ends, table, ...bandBindings(draft, band)];
    const written = band.regions.flatMap(({ first }, at) => [
      first,
      offsets[at],
      pitchOf(pass.outputs[at]),
      0,
    ]);
    const workgroups = band.workgroups ?? striding(pass.outputs[0].width * band.regions[0].count);
    for (let layer = 0; layer < leg.from.texture.depthOrArrayLayers; layer++) {
      if (!leg.loads) copyIn(setting, leg, stretch, layer);
      const place = placeBinding(draft, [layer, read.first, pitchOf(pass.inputs[0]), 0, ...written]);
      await draft.dispatch(shader, [[...bindings, place]], workgroups);
      if (!leg.stores) await copyOut(setting, leg, stretch, layer);
    }
  }
}

export function prepareChain(device: GPUDevice, chain: Chain): Promise<Work> {
  return Draft.work(device, async (draft) => {
    const legs = legsOf(device, chain);
    const padded = (bound: 'loads' | 'stores', bytes: 'bytesIn' | 'bytesOut'): GPUBuffer =>
      draft.storage(
        Math.max(
          0,
          ...legs.flatMap((leg) => (leg[bound] ? [] : leg.stretches.map((stretch) => stretch[bytes]))),
        ),
      );
    const [copiedIn, copiedOut] = [padded('loads', 'bytesIn'), padded('stores', 'bytesOut')];
    for (const leg of legs) {
      const texel = formatConstant(formatOf(leg.to[0].texture)).replace('FORMAT', 'TEXEL');
      const prelude = `${texel}\nconst ROUNDS = vec4i(${ROUNDS[chain.reduction]});`;
      await addLeg({ draft, chain, prelude, copiedIn, copiedOut }, leg);
    }
  });
}
