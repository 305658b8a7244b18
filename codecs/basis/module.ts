// The decoders of Basis Universal's WASM build, loaded directly: its package exports only a wrapper, which prints to stdout.

/** An object in the module's memory, which no garbage collector frees. */
interface Owned {
  delete(): void;
}

interface BasisFile extends Owned {
  startTranscoding(): unknown;
  transcodeImageWithFlags(
    into: Uint8Array,
    level: 0,
    layer: 0,
    face: 0,
    format: number,
    flags: number,
    firstChannel: -1,
    secondChannel: -1,
  ): unknown;
  close(): void;
}

interface Etc1sDecoder extends Owned {
  decodePalettes(
    endpointCount: number,
    endpoints: Uint8Array,
    selectorCount: number,
    selectors: Uint8Array,
  ): unknown;
  decodeTables(tables: Uint8Array): unknown;
  transcodeImage(
    format: number,
    into: Uint8Array,
    texels: number,
    coded: Uint8Array,
    ...rest: [
      ...size: [columns: number, rows: number, width: number, height: number, level: number],
      ...slices: [colorOffset: number, colorLength: number, alphaOffset: number, alphaLength: number],
      ...kind: [flags: 0, hasAlpha: boolean, video: boolean],
      ...output: [pitch: 0, rows: 0],
    ]
  ): unknown;
}

export interface Basis {
  initializeBasis(): void;
  KTX2File: new (file: Uint8Array) => BasisFile;
  LowLevelETC1SImageTranscoder: new () => Etc1sDecoder;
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

/** After a trap its memory cannot be trusted, so the next caller loads it again. */
export function forgetBasis(): void {
  loading = undefined;
}
