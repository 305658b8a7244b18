// Basis Universal as WASM. Its package exports only a wrapper, which prints to stdout.

import { TexkilnError } from '../../core/errors.ts';
import type { Format } from '../../core/formats.ts';

/** An object in the module's memory, which no garbage collector frees. */
interface Owned {
  delete(): void;
}

export interface BasisEncoder extends Owned {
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
}

export interface BasisFile extends Owned {
  startTranscoding(): unknown;
  transcodeImage(
    into: Uint8Array,
    level: 0,
    layer: 0,
    face: 0,
    format: number,
    flags: 0,
    firstChannel: -1,
    secondChannel: -1,
  ): unknown;
  close(): void;
}

export interface Basis {
  initializeBasis(): void;
  BasisEncoder: new () => BasisEncoder;
  KTX2File: new (file: Uint8Array) => BasisFile;
}

type Factory = (settings: Record<'print' | 'printErr', () => void>) => Promise<Basis>;

let loading: Promise<Basis> | undefined;

async function importBasis(): Promise<Basis> {
  const url = new URL('../basis/basis_encoder.js', import.meta.resolve('ktx2-encoder'));
  const { default: create } = (await import(url.href)) as { default: Factory };
  const basis = await create({ print() {}, printErr() {} });
  basis.initializeBasis();
  return basis;
}

export function loadBasis(): Promise<Basis> {
  return (loading ??= importBasis());
}

export function basisFailure(action: string, { codec }: Format): TexkilnError {
  return new TexkilnError('internal', `Basis Universal could not ${action} ${codec}; use another format`);
}
