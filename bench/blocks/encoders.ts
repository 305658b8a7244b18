// Ours and the peers that run here, each as a function from one level to its blocks.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadBasis, type BasisEncoder } from '../../codecs/basis/module.ts';
import { FORMATS, type BlockFormatName } from '../../core/formats.ts';
import type { Effort, EncodeStep } from '../../core/steps/blocks.ts';
import { sourceStep } from '../../core/steps/step.ts';
import { imageBytes, type Image } from '../../core/texture.ts';
import type { Backend } from '../../engine/backends/backend.ts';
import { cpuTime, wallTime } from '../comparison.ts';
import { png } from '../images.ts';

export interface Encoder {
  name: string;
  encode(texels: Image, format: BlockFormatName): Promise<{ blocks: Image; ms: number }>;
}

/** What Basis Universal has for writing BCn, which only this benchmark calls. */
interface DdsEncoder extends BasisEncoder {
  setDDSFormat(name: string): boolean;
  setDDSBC7Encoder(encoder: number): void;
  setDDSBC7FLevel(level: number): void;
  setDDSBC7EScalarLevel(level: number): void;
  encodeToDDS(file: Uint8Array): number;
}

const BC7F_NON_ANALYTICAL = 2;
const BC7E_SCALAR = 1;
const DDS_HEADER_ROOM = 4096;

export function encodeStep(texels: Image, format: BlockFormatName, effort: Effort): EncodeStep {
  const { width, height } = texels;
  return { kind: 'encode', inputs: [sourceStep(texels)], format, width, height, effort };
}

export async function blocksOn(backend: Backend, step: EncodeStep, texels: Image): Promise<Image> {
  const { images } = await backend.execute([step], new Map([[step.inputs[0], texels]]));
  return images.get(step)!;
}

export function ours(backend: Backend, effort: Effort): Encoder {
  const clock = backend.name === 'gpu' ? wallTime : cpuTime;
  return {
    name: `texkiln ${backend.name}`,
    async encode(texels, format) {
      let blocks!: Image;
      const step = encodeStep(texels, format, effort);
      const ms = await clock(async () => (blocks = await blocksOn(backend, step, texels)));
      return { blocks, ms };
    },
  };
}

/** The peers take only RGBA. Channels repeat to fill it, since Basis makes BC4 of red, and nvcompress of alpha. */
function asRgba(texels: Image): Image {
  const { channels } = FORMATS[texels.format];
  const data = new Uint8Array(4 * texels.width * texels.height).map(
    (_, at) => texels.data[channels * (at >> 2) + (at % channels)],
  );
  return { ...texels, format: 'rgba8unorm', data };
}

/** A DDS file of one level ends with its blocks. */
function blocksIn(file: Uint8Array, { width, height }: Image, format: BlockFormatName): Image {
  const shape = { format, width, height };
  return { ...shape, data: new Uint8Array(file.subarray(-imageBytes(shape))) };
}

function basis(name: string, choose: (encoder: DdsEncoder) => void = () => {}): Encoder {
  return {
    name,
    async encode(texels, format) {
      const { data, width, height } = asRgba(texels);
      const file = new Uint8Array(DDS_HEADER_ROOM + imageBytes({ format, width, height }));
      const encoder = new (await loadBasis()).BasisEncoder() as DdsEncoder;
      try {
        assert.ok(encoder.setSliceSourceImage(0, data, width, height, 0));
        encoder.setStatusOutput(false);
        encoder.setMipGen(false);
        encoder.setPerceptual(false);
        encoder.setLDRChannelWeights(1, 1, 1, 1);
        encoder.setKTX2AndBasisSRGBTransferFunc(false);
        assert.ok(encoder.setDDSFormat(FORMATS[format].codec!));
        choose(encoder);
        let length = 0;
        const ms = await cpuTime(() => (length = encoder.encodeToDDS(file)));
        assert.ok(length > 0, `Basis Universal did not encode ${format}`);
        return { blocks: blocksIn(file.subarray(0, length), texels, format), ms };
      } finally {
        encoder.delete();
      }
    },
  };
}

/** Its time is the CPU time that it reports, which leaves out its start and reading the file. */
function nvcompress(...flags: string[]): Encoder {
  return {
    name: ['nvcompress', ...flags].join(' '),
    async encode(texels, format) {
      const folder = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
      try {
        const [input, output] = [join(folder, 'in.png'), join(folder, 'out.dds')];
        writeFileSync(input, await png(asRgba(texels), 0));
        const args = ['-nomips', '-nocuda', ...flags, `-${FORMATS[format].codec}`, input, output];
        const { stdout, stderr } = spawnSync('nvcompress', args, { encoding: 'utf8' });
        const seconds = /time taken: ([\d.]+)/.exec(stdout)?.[1];
        assert.ok(seconds, `nvcompress reported no time: ${stderr}`);
        return { blocks: blocksIn(readFileSync(output), texels, format), ms: 1000 * Number(seconds) };
      } finally {
        rmSync(folder, { recursive: true });
      }
    },
  };
}

/** The peers that are measured beside an effort. */
export function peers(format: BlockFormatName, effort: Effort): Encoder[] {
  const { codec } = FORMATS[format];
  if (codec === 'bc6h' || effort === 'best') return [];
  if (codec === 'bc7' && effort === 'fast')
    return [basis('Basis bc7f', (encoder) => encoder.setDDSBC7FLevel(BC7F_NON_ANALYTICAL))];
  if (codec === 'bc7') {
    return [
      basis('Basis bc7e level 4', (encoder) => {
        encoder.setDDSBC7Encoder(BC7E_SCALAR);
        encoder.setDDSBC7EScalarLevel(4);
      }),
    ];
  }
  const installed = !spawnSync('nvcompress').error;
  if (effort === 'fast') return [basis('Basis'), ...(installed ? [nvcompress('-fast')] : [])];
  return installed ? [nvcompress()] : [];
}
