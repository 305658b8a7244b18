// The service's passes for a chain of levels, with textures in place of its buffers. A texture that a kernel
// cannot bind goes through a buffer of padded rows.

import type { Reduction } from '../../core/steps/resample.ts';
import { bandStages } from '../kernels/shared/bands.ts';
import { pack } from '../kernels/shared/pack.ts';
import { formatConstant, type Kernel, type WgslPart } from '../kernels/shared/pass.ts';
import { BandParams, RowsParams } from '../kernels/structs.generated.ts';
import { shaderOf, type Shader } from './compile.ts';
import { pitchOf, texturePasses, type Chain, type TextureBand, type TexturePass } from './texture-passes.ts';
import { canStore, formatOf, loading, storing } from './textures.ts';
import type { Work } from './work.ts';
import { bufferBinding, WorkBuilder, type Binding } from './work-builder.ts';

/** What all the dispatches of a chain share. */
interface Context {
  builder: WorkBuilder;
  chain: Chain;
  copiedIn: GPUBuffer;
  copiedOut: GPUBuffer;
}

const ROUNDS: Record<Reduction, string> = { average: '0', min: '-1', max: '1', minmax: '-1, 1, -1, 1' };
const FOR_TEXTURES: Partial<Record<WgslPart, WgslPart>> = {
  halveBlocks: 'textureQuadrants',
  halveBuffers: 'textureHalve',
  buffers: 'textureResample',
};

/** `kernel` with the parts that read and write the pass's texels, and the constants that those need. */
function withTextures(
  { chain }: Context,
  { to }: TexturePass,
  kernel: Kernel,
  loads: boolean,
  stores: boolean,
): Shader {
  const texel = formatConstant('TEXEL', formatOf(to[0].texture));
  return shaderOf({
    name: kernel.name,
    prelude: [kernel.prelude, texel, `const ROUNDS = vec4i(${ROUNDS[chain.reduction]});`].join('\n'),
    wgsl: [
      ...kernel.wgsl.map((part) => FOR_TEXTURES[part] ?? part),
      'textureBand',
      'textureTexel',
      loads ? 'textureLoad' : 'textureCopiedIn',
      stores ? 'textureStore' : 'textureCopiedOut',
    ],
  });
}

function bandBinding(builder: WorkBuilder, params: BandParams): Binding {
  return bufferBinding(6, 'uniform', { buffer: builder.words(pack(BandParams, params)) });
}

function copyIn(
  { builder, copiedIn }: Context,
  pass: TexturePass,
  { read }: TextureBand,
  layer: number,
): void {
  const [source] = pass.inputs;
  const rows = { buffer: copiedIn, bytesPerRow: pitchOf(source) };
  const from = { ...pass.from, origin: [0, read.first, layer] };
  builder.copy((encoder) => encoder.copyTextureToBuffer(from, rows, [source.width, read.count]));
}

/** By a dispatch where the texture has storage, so that a compute pass can hold the work. */
async function copyOut(context: Context, pass: TexturePass, band: TextureBand, layer: number): Promise<void> {
  const { builder, copiedOut: buffer } = context;
  for (const [at, { first, count }] of band.regions.entries()) {
    if (count === 0) continue;
    const [offset, bytesPerRow] = [band.offsets[at], pitchOf(pass.outputs[at])];
    const size = [pass.outputs[at].width, count];
    if (!canStore(pass.to[at].texture)) {
      const target = { ...pass.to[at], origin: [0, first, layer] };
      builder.copy((encoder) => encoder.copyBufferToTexture({ buffer, offset, bytesPerRow }, target, size));
      continue;
    }
    const [prelude, targets] = storing([pass.to[at]]);
    const levels = [{ firstRow: first, offset: 0, pitch: 0 }];
    const bindings = [
      bufferBinding(1, 'read-only-storage', { buffer, offset }),
      bufferBinding(5, 'uniform', { buffer: builder.words(pack(RowsParams, { size })) }),
      bandBinding(builder, { layer, firstRow: 0, pitch: bytesPerRow, levels }),
      ...targets,
    ];
    const kernel: Kernel = { name: 'rows', prelude, wgsl: ['texel', 'floatBits', 'textureRows'] };
    const workgroups = size.map((length) => Math.ceil(length / 8));
    await builder.dispatch(withTextures(context, pass, kernel, false, true), [bindings], workgroups);
  }
}

async function addPass(context: Context, pass: TexturePass): Promise<void> {
  const { builder, chain, copiedIn, copiedOut } = context;
  const { kernel, from, loads, stores } = pass;
  const [load, source] = loads
    ? loading(from, chain.grey && from === chain.levels[0])
    : ['', bufferBinding(1, 'read-only-storage', { buffer: copiedIn })];
  const [store, targets] = stores
    ? storing(pass.to)
    : ['', [bufferBinding(2, 'storage', { buffer: copiedOut })]];
  const prelude = [kernel.prelude, load, store].join('\n');
  const shader = withTextures(context, pass, { ...kernel, prelude }, loads, stores);
  const table = bufferBinding(3, 'read-only-storage', { buffer: builder.words(pass.table()) });

  for (const band of pass.bands) {
    const [{ params, workgroups }] = bandStages(pass, band);
    const rows = band.sourceRows.flatMap(({ first, count }) =>
      Array.from({ length: count }, (_, row) => first + row),
    );
    const rowTable = bufferBinding(4, 'read-only-storage', { buffer: builder.words(rows) });
    const bindings = [source, ...targets, table, rowTable, ...builder.paramBindings(params)];
    const levels = band.regions.map(({ first }, at) => ({
      firstRow: first,
      offset: band.offsets[at],
      pitch: pitchOf(pass.outputs[at]),
    }));
    for (let layer = 0; layer < from.texture.depthOrArrayLayers; layer++) {
      if (!loads) copyIn(context, pass, band, layer);
      const own = { layer, firstRow: band.read.first, pitch: pitchOf(pass.inputs[0]), levels };
      await builder.dispatch(shader, [[...bindings, bandBinding(builder, own)]], workgroups);
      if (!stores) await copyOut(context, pass, band, layer);
    }
  }
}

export function prepareChain(device: GPUDevice, chain: Chain): Promise<Work> {
  return WorkBuilder.build(device, async (builder) => {
    const passes = texturePasses(device, chain);
    const bytesIn = passes.flatMap(({ loads, bands }) => (loads ? [] : bands.map((band) => band.bytesIn)));
    const bytesOut = passes.flatMap(({ stores, bands }) =>
      stores ? [] : bands.map((band) => band.bytesOut),
    );
    const copiedIn = builder.storage(Math.max(0, ...bytesIn));
    const copiedOut = builder.storage(Math.max(0, ...bytesOut));
    for (const pass of passes) await addPass({ builder, chain, copiedIn, copiedOut }, pass);
  });
}
