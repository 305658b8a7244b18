// From a result to texels that can be shown. What a browser cannot unpack, the server does.

import type { Client, JobSpec, Result } from '../../client/index.ts';
import { blockFormatOf, type FormatName, FORMATS, isFloat } from '../../core/formats.ts';
import type { LevelInfo } from '../../core/report.ts';
import type { Picture } from './texels.ts';

export interface Preview {
  levels: LevelInfo[];
  /** The number of `levels[0]` in its chain. */
  firstLevel: number;
  cube: boolean;
  picture(level: number, layer: number): Picture;
}

/** Runs the job again, with these options changed. */
export type Rerun = (changes: Record<string, unknown>) => Promise<Result>;

// Places in a KTX2 file. The flags are counted from the start of its data format descriptor.
const FACE_COUNT = 36;
const DESCRIPTOR_OFFSET = 48;
const FLAGS = 15;

function previewOfPlain(result: Result, firstLevel: number): Preview {
  const { levels, options } = result.report;
  const format = FORMATS[options.format as FormatName];
  const { buffer } = result.bytes();
  const header = result.contentType === 'image/ktx2' ? new DataView(buffer) : undefined;
  const premultiplied = header
    ? (header.getUint8(header.getUint32(DESCRIPTOR_OFFSET, true) + FLAGS) & 1) === 1
    : options.outputAlpha === 'premultiplied';
  return {
    levels,
    firstLevel,
    cube: header?.getUint32(FACE_COUNT, true) === 6,
    picture(level, layer) {
      const { width, height, offset } = levels[level];
      const size = width * height * format.bytes;
      return {
        format,
        width,
        height,
        premultiplied,
        data: new DataView(buffer, offset + layer * size, size),
      };
    },
  };
}

/** Raw blocks have no header for the server to read, so the job is run again for one. */
async function withHeader(result: Result, rerun: Rerun): Promise<Result> {
  const { op, options } = result.report;
  if (options.container !== 'raw') return result;
  // A target has more to say about KTX2. Only envmap needs it for raw texels too.
  const target = op === 'envmap' ? {} : { target: undefined };
  return rerun({ container: 'ktx2', verify: false, strict: false, ...target });
}

export async function previewOf(
  result: Result,
  client: Client,
  rerun: Rerun,
  signal: AbortSignal,
): Promise<Preview> {
  const { options } = result.report;
  const firstLevel = Number(options.onlyLevel ?? 0);
  const blocks = blockFormatOf(options);
  const liesByLevel = options.container === 'ktx2' || options.container === 'raw';
  if (liesByLevel && !blocks && options.zstd === undefined) return previewOfPlain(result, firstLevel);

  const format = FORMATS[blocks?.texels ?? (options.format as FormatName)];
  const unpack: JobSpec = {
    op: 'pack',
    format: format.name,
    role: isFloat(format) || format.encoding === 'srgb' ? 'color' : 'data',
    nonFinite: 'keep',
  };
  const file = await withHeader(result, rerun);
  return previewOfPlain(await client.run(unpack, [file.bytes()], { signal }), firstLevel);
}
