// From a result to texels that can be shown. What a browser cannot unpack, the server does.

import { containerOf } from '../../core/containers.ts';
import type { Client, JobSpec, Result } from '../../client/index.ts';
import { blockFormatOf, type FormatName, FORMATS } from '../../core/formats.ts';
import type { LevelInfo } from '../../core/report.ts';
import type { Picture } from './texels.ts';

export interface Preview {
  levels: LevelInfo[];
  /** The number of `levels[0]` in its chain. */
  firstLevel: number;
  cube: boolean;
  /** Where it differs from the result. */
  note?: string;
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

export async function previewOf(
  result: Result,
  client: Client,
  rerun: Rerun,
  signal: AbortSignal,
): Promise<Preview> {
  const { op, options } = result.report;
  const firstLevel = Number(options.onlyLevel ?? 0);
  const blocks = blockFormatOf(options);
  if (blocks) {
    // A target may insist on compression. Only envmap needs it for more than the format.
    const target = op === 'envmap' ? {} : { target: undefined };
    const plain = await rerun({
      format: blocks.texels,
      encode: undefined,
      effort: undefined,
      minPsnr: undefined,
      zstd: undefined,
      verify: false,
      strict: false,
      ...target,
    });
    const note =
      'The texels and statistics are those before block compression. The report says what that cost.';
    return { ...previewOfPlain(plain, firstLevel), note };
  }
  if (options.zstd === undefined && !containerOf(options).deflates) return previewOfPlain(result, firstLevel);
  const unpack: JobSpec = { op: 'pack', format: options.format, role: options.role, nonFinite: 'keep' };
  return previewOfPlain(await client.run(unpack, [result.bytes()], { signal }), firstLevel);
}
