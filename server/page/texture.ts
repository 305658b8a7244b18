// From a result to its texels. What a browser cannot unpack, the service does, from the very bytes of the download.

import { type Format, type FormatName, FORMATS, isFloat } from '../../core/formats.ts';
import type { Report } from '../../core/report.ts';
import type { Result } from '../../engine/types.ts';
import type { RunJob, Spec } from './service.ts';
import type { Picture } from './texels.ts';

export interface Texture {
  levels: Picture[];
  cube: boolean;
}

// Places in a KTX2 file. The flags are counted from the start of its data format descriptor.
const FACE_COUNT = 36;
const DESCRIPTOR_OFFSET = 48;
const FLAGS = 15;

/** The job's one operation, or each of a pipeline's, with its resolved options. */
export function stepsOf({ op, options }: Report): Spec[] {
  return (options.steps as Spec[] | undefined) ?? [{ op, ...options }];
}

export function lastStep(report: Report): Spec {
  const steps = stepsOf(report);
  return steps[steps.length - 1];
}

export function formatOf({ format }: Report): Format {
  return FORMATS[format as FormatName];
}

/** A raw file has no header to say these. */
function traitsOfRaw(report: Report): { cube: boolean; premultiplied: boolean } {
  const { options, levels } = report;
  const hasFaces = options.cube === true || stepsOf(report).some(({ op }) => op === 'envmap');
  return {
    cube: hasFaces && levels[0].layers % 6 === 0,
    premultiplied: options.outputAlpha === 'premultiplied',
  };
}

function traitsOfKtx2(header: DataView): { cube: boolean; premultiplied: boolean } {
  return {
    cube: header.getUint32(FACE_COUNT, true) === 6,
    premultiplied: (header.getUint8(header.getUint32(DESCRIPTOR_OFFSET, true) + FLAGS) & 1) === 1,
  };
}

/** Of uncompressed texels in a KTX2 or raw file. */
export function plainTexture(result: Result): Texture {
  const { report } = result;
  const { buffer } = result.bytes();
  const { cube, premultiplied } =
    report.options.container === 'raw' ? traitsOfRaw(report) : traitsOfKtx2(new DataView(buffer));
  const levels = report.levels.map(({ width, height, depth, layers, offset, byteLength }) => ({
    format: formatOf(report),
    width,
    height,
    layers: depth ?? layers,
    premultiplied,
    data: new DataView(buffer, offset, byteLength),
  }));
  return { levels, cube };
}

/** A raw input is one level, so each is sent alone. */
async function decodeRawBlocks(result: Result, unpack: Spec, run: RunJob): Promise<Texture> {
  const { cube, premultiplied } = traitsOfRaw(result.report);
  const bytes = result.bytes();
  const levels: Picture[] = [];
  for (const { width, height, depth, layers, offset, byteLength } of result.report.levels) {
    const raw = {
      rawFormat: result.report.format,
      rawWidth: width,
      rawHeight: height,
      rawLayers: depth ?? layers,
    };
    const decoded = await run({ ...unpack, ...raw }, [bytes.subarray(offset, offset + byteLength)]);
    levels.push({ ...plainTexture(decoded).levels[0], premultiplied });
  }
  return { levels, cube };
}

export async function textureOf(result: Result, run: RunJob): Promise<Texture> {
  const { container, zstd } = result.report.options;
  const stored = formatOf(result.report);
  const liesByLevel = container === 'ktx2' || container === 'raw';
  if (liesByLevel && !stored.codec && zstd === undefined) return plainTexture(result);

  const role = isFloat(stored) || stored.encoding === 'srgb' ? 'color' : 'data';
  const unpack = { op: 'pack', format: stored.texels, role, nonFinite: 'keep' };
  if (container === 'raw') return decodeRawBlocks(result, unpack, run);
  return plainTexture(await run(unpack, [result.bytes()]));
}
