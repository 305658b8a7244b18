// The other encoders that run here.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadBasis, type Basis } from '../../codecs/basis/module.ts';
import { FORMATS, type Format, type FormatName } from '../../core/formats.ts';
import type { Effort } from '../../core/steps/blocks.ts';
import { imageBytes, type Image } from '../../core/texture.ts';
import { cpuTime } from '../comparison.ts';
import { png } from '../images.ts';
import type { Encoder } from './encoders.ts';

interface BasisEncoder {
  setSliceSourceImage(slice: 0, rgba: Uint8Array, width: number, height: number, type: 0): boolean;
  setStatusOutput(on: boolean): void;
  setMipGen(on: boolean): void;
  setPerceptual(on: boolean): void;
  setLDRChannelWeights(red: number, green: number, blue: number, alpha: number): void;
  setKTX2AndBasisSRGBTransferFunc(on: boolean): void;
  setFormatMode(mode: number): void;
  setCreateKTX2File(on: boolean): void;
  setKTX2UASTCSupercompression(on: boolean): void;
  setPackUASTCFlags(flags: number): void;
  /** Returns the file's length, or 0 on failure. */
  encode(file: Uint8Array): number;
  setDDSFormat(name: string): boolean;
  setDDSBC7Encoder(encoder: number): void;
  setDDSBC7FLevel(level: number): void;
  setDDSBC7EScalarLevel(level: number): void;
  encodeToDDS(file: Uint8Array): number;
  delete(): void;
}

/** The module that texkiln decodes with has an encoder too. */
type BasisWithEncoder = Basis & { BasisEncoder: new () => BasisEncoder };

const BC7F_NON_ANALYTICAL = 2;
const BC7E_SCALAR = 1;
const UASTC_MODE = 1;
const HEADER_ROOM = 4096;

/** The peers take only RGBA. Channels repeat to fill it, since Basis makes BC4 of red, and nvcompress of alpha. */
function asRgba(texels: Image): Image {
  const { channels } = FORMATS[texels.format];
  const data = new Uint8Array(4 * texels.width * texels.height).map(
    (_, at) => texels.data[channels * (at >> 2) + (at % channels)],
  );
  return { ...texels, format: 'rgba8unorm', data };
}

/** A DDS, KTX2 or .astc file of one level ends with its blocks. */
function blocksIn(file: Uint8Array, { width, height }: Image, format: FormatName): Image {
  const shape = { format, width, height };
  return { ...shape, data: new Uint8Array(file.subarray(-imageBytes(shape))) };
}

/** `choose` sets the encoder up, and returns the call that writes the file and gives its length. */
function basis(
  name: string,
  choose: (encoder: BasisEncoder, format: Format) => (file: Uint8Array) => number,
): Encoder {
  return {
    name,
    async encode(texels, format) {
      const { data, width, height } = asRgba(texels);
      const file = new Uint8Array(HEADER_ROOM + imageBytes({ format, width, height }));
      const encoder = new ((await loadBasis()) as BasisWithEncoder).BasisEncoder();
      try {
        assert.ok(encoder.setSliceSourceImage(0, data, width, height, 0));
        encoder.setStatusOutput(false);
        encoder.setMipGen(false);
        encoder.setPerceptual(false);
        encoder.setLDRChannelWeights(1, 1, 1, 1);
        encoder.setKTX2AndBasisSRGBTransferFunc(false);
        const write = choose(encoder, FORMATS[format]);
        let length = 0;
        const ms = await cpuTime(() => (length = write(file)));
        assert.ok(length > 0, `Basis Universal did not encode ${format}`);
        return { blocks: blocksIn(file.subarray(0, length), texels, format), ms };
      } finally {
        encoder.delete();
      }
    },
  };
}

function basisBcn(name: string, choose: (encoder: BasisEncoder) => void = () => {}): Encoder {
  return basis(name, (encoder, { codec }) => {
    assert.ok(encoder.setDDSFormat(codec!));
    choose(encoder);
    return (file) => encoder.encodeToDDS(file);
  });
}

/** Its levels go from 0 to 4, and 2 is its default. */
function basisUastc(level: number): Encoder {
  return basis(`Basis level ${level}`, (encoder) => {
    encoder.setFormatMode(UASTC_MODE);
    encoder.setPackUASTCFlags(level);
    encoder.setCreateKTX2File(true);
    encoder.setKTX2UASTCSupercompression(false);
    return (file) => encoder.encode(file);
  });
}

/** `write` turns a PNG into a file with this extension, and returns the milliseconds that encoding took. */
function throughFiles(
  name: string,
  extension: string,
  write: (input: string, output: string, format: Format) => number,
): Encoder {
  return {
    name,
    async encode(texels, format) {
      const folder = mkdtempSync(join(tmpdir(), 'texkiln-bench-'));
      try {
        const [input, output] = [join(folder, 'in.png'), join(folder, `out.${extension}`)];
        writeFileSync(input, await png(asRgba(texels), 0));
        const ms = write(input, output, FORMATS[format]);
        return { blocks: blocksIn(readFileSync(output), texels, format), ms };
      } finally {
        rmSync(folder, { recursive: true });
      }
    },
  };
}

/** The numbers that a pattern finds in what a program prints. */
function reported(command: string, args: string[], pattern: RegExp): number[] {
  const { stdout, stderr } = spawnSync(command, args, { encoding: 'utf8' });
  const found = pattern.exec(stdout + stderr);
  assert.ok(found, `${command} ${args.join(' ')} reported no time: ${stderr}`);
  return found.slice(1).map(Number);
}

/** Its time is the CPU time that it reports, which leaves out its start and reading the file. */
function nvcompress(...flags: string[]): Encoder {
  return throughFiles(['nvcompress', ...flags].join(' '), 'dds', (input, output, { codec }) => {
    const args = ['-nomips', '-nocuda', ...flags, `-${codec}`, input, output];
    return 1000 * reported('nvcompress', args, /time taken: ([\d.]+)/)[0];
  });
}

/** It reports only wall times. So its time is the process's CPU time, by the share of the wall time that encoding took. */
function astcenc(preset: string): Encoder {
  return throughFiles(`astcenc -${preset}`, 'astc', (input, output, { blockWidth, blockHeight }) => {
    const args = ['-cl', input, output, `${blockWidth}x${blockHeight}`, `-${preset}`, '-j', '1'];
    const [total, coding, user, system] = reported(
      'bash',
      ['-c', 'LC_ALL=C TIMEFORMAT="CPU %U %S"; time astcenc "$@"', 'astcenc', ...args],
      /Total time: +([\d.]+).*Coding time: +([\d.]+).*CPU ([\d.]+) ([\d.]+)/s,
    );
    return (1000 * (user + system) * coding) / total;
  });
}

function isInstalled(command: string): boolean {
  return !spawnSync(command).error;
}

const ASTCENC_PRESETS: Record<Effort, string> = { fast: 'fast', normal: 'medium', best: 'thorough' };

/** The peers that are measured beside an effort. */
export function peers(format: FormatName, effort: Effort): Encoder[] {
  const { codec } = FORMATS[format];
  if (codec === 'astc') return isInstalled('astcenc') ? [astcenc(ASTCENC_PRESETS[effort])] : [];
  if (codec === 'uastc') return [basisUastc(effort === 'fast' ? 1 : 2)];
  if (codec === 'bc6h' || codec === 'etc2' || effort === 'best') return [];
  if (codec === 'bc7' && effort === 'fast')
    return [basisBcn('Basis bc7f', (encoder) => encoder.setDDSBC7FLevel(BC7F_NON_ANALYTICAL))];
  if (codec === 'bc7') {
    return [
      basisBcn('Basis bc7e level 4', (encoder) => {
        encoder.setDDSBC7Encoder(BC7E_SCALAR);
        encoder.setDDSBC7EScalarLevel(4);
      }),
    ];
  }
  const installed = isInstalled('nvcompress');
  if (effort === 'fast') return [basisBcn('Basis'), ...(installed ? [nvcompress('-fast')] : [])];
  return installed ? [nvcompress()] : [];
}
