import { FORMATS, type Format } from '../../../core/formats.ts';
import { fieldCount, tileOf, type Binning, type StatsStep } from '../../../core/steps/stats.ts';
import { pack } from '../shared/pack.ts';
import {
  formatConstant,
  formatFields,
  noTable,
  once,
  stepPass,
  type Kernel,
  type Pass,
  type Rows,
  type WgslPart,
} from '../shared/pass.ts';
import { srgbFloatTable } from '../shared/srgb-tables.ts';
import { StatsWithRows } from '../structs.generated.ts';
import { thresholdsOf, type Thresholds } from './stats-keys.ts';

/** Of one RGBA texel of the source. One or two channels take half as long. */
const SOURCE_TEXEL_COST = { range: 1, spread: 1, weighted: 2, histogram: 3 };

const PARTS: WgslPart[] = ['texel', 'floatBits', 'values', 'statsBuffers', 'statsValues'];

/** As in stats-tile.as.ts: four channels of one tile in float64, and a histogram's working room. */
const SCRATCH_BYTES = 5 * 8 * 128 * 64;

function preludeOf(format: string, decodeSrgb: string): string {
  return `fn source_format() -> Format { return ${format}; }\nfn decodes_srgb() -> bool { return ${decodeSrgb}; }`;
}

/** The range and the histogram are quick enough to gain by a shader for each format. */
function kernelOf({ mode, decodeSrgb }: StatsStep, format: Format): Kernel {
  const general = preludeOf('params.format', 'params.decode_srgb != 0u');
  const own = `${preludeOf('FORMAT', String(decodeSrgb))}\n${formatConstant('FORMAT', format)}`;
  switch (mode) {
    case 'range':
      return {
        name: 'statsRange',
        wgsl: [...PARTS, 'statsTree', 'statsRange'],
        // More rows of wide texels would take too many registers.
        prelude: `${own}\nconst ROWS_AT_ONCE = ${format.bytes <= 4 ? 16 : 32 / format.bytes}u;`,
      };
    case 'spread':
      return { name: 'statsSpread', wgsl: [...PARTS, 'statsTree', 'statsSpread'], prelude: general };
    case 'weighted':
      return { name: 'statsWeighted', wgsl: [...PARTS, 'statsTree', 'statsWeighted'], prelude: general };
    case 'histogram':
      return { name: 'statsHistogram', wgsl: [...PARTS, 'statsHistogram'], prelude: own };
  }
}

/** A panorama's row has a solid angle in proportion to the sine of its centre's polar angle. */
function rowWeights({ first, count }: Rows, height: number): Float32Array {
  return Float32Array.from({ length: count }, (_, row) => Math.sin((Math.PI * (first + row + 0.5)) / height));
}

const thresholds = new WeakMap<StatsStep, Thresholds>();

/** They take longer to find than a small layer takes to count, so a job's layers share them. */
function thresholdsFor(step: StatsStep<Binning>, format: Format): Thresholds {
  if (!thresholds.has(step)) thresholds.set(step, thresholdsOf(step, format, step.decodeSrgb));
  return thresholds.get(step)!;
}

export function statsPass(step: StatsStep): Pass {
  const [source] = step.inputs;
  const format = FORMATS[source.format];
  const tile = tileOf(step);
  const weighting = step.mode === 'weighted' ? step : undefined;
  const tables = once(() =>
    step.mode === 'histogram'
      ? thresholdsFor(step, format)
      : { table: step.decodeSrgb ? srgbFloatTable(format.bits[0]) : noTable(), reachable: [] },
  );
  const sourceTexelsEach = (source.width * source.height) / (step.width * step.height);
  return stepPass(step, {
    kernel: kernelOf(step, format),
    cost: sourceTexelsEach * SOURCE_TEXEL_COST[step.mode] * (format.channels > 2 ? 1 : 0.5),
    table: () => tables().table,
    // A workgroup makes one tile, and a dispatch has at most this many along an axis. A volume can have more.
    maxRows: 65535,
    band(rows, destOffset) {
      const first = rows.first * tile.height;
      const read = { first, count: Math.min(rows.count * tile.height, source.height - first) };
      const params = pack(StatsWithRows, {
        params: {
          format: formatFields(format),
          size: [source.width, read.count],
          destOffset,
          decodeSrgb: step.decodeSrgb,
          fields: fieldCount(step),
          firstRow: first,
          projection: weighting?.projection ?? 'flat',
          alpha: weighting?.alpha ?? 'independent',
          coefficients: weighting?.coefficients.slice(0, format.channels) ?? [],
          reachableEdges: tables().reachable,
        },
        weights: weighting?.projection === 'equirect' ? rowWeights(read, source.height) : [],
      });
      const columns = step.width / fieldCount(step);
      return { sourceRows: [read], params, workgroups: [columns, rows.count], scratchBytes: SCRATCH_BYTES };
    },
  });
}
