import { FORMATS, type Format } from '../../../core/formats.ts';
import {
  fieldCount,
  tileOf,
  type Projection,
  type StatsStep,
  type Weighting,
} from '../../../core/steps/stats.ts';
import {
  floatBits,
  formatConstant,
  formatWords,
  layOut,
  NO_TABLE,
  type Kernel,
  type Pass,
  type Rows,
  type WgslPart,
} from '../shared/pass.ts';
import { srgbFloatTable } from '../shared/srgb-tables.ts';
import { thresholdsOf } from './stats-keys.ts';

const PROJECTIONS: Projection[] = ['flat', 'equirect', 'cube'];
const ALPHAS: Weighting['alpha'][] = ['independent', 'straight', 'premultiplied'];

const PARTS: WgslPart[] = ['texel', 'floatBits', 'values', 'statsBuffers', 'statsValues'];

/** As in stats-tile.as.ts: four channels of one tile in float64, and a histogram's working room. */
const SCRATCH_BYTES = 5 * 8 * 128 * 64;

function preludeOf(format: string, decodeSrgb: string): string {
  return `fn source_format() -> Format { return ${format}; }\nfn decodes_srgb() -> bool { return ${decodeSrgb}; }`;
}

/** The range kernel has to keep up with memory, so it alone is compiled for each format. */
function kernelOf({ mode, decodeSrgb }: StatsStep, format: Format): Kernel {
  const prelude = preludeOf('params.format', 'params.decode_srgb != 0u');
  switch (mode) {
    case 'range':
      return {
        name: 'statsRange',
        wgsl: [...PARTS, 'statsTree', 'statsRange'],
        prelude: [
          preludeOf('FORMAT', String(decodeSrgb)),
          formatConstant(format),
          // More rows of wide texels would take too many registers.
          `const ROWS_AT_ONCE = ${format.bytes <= 4 ? 16 : 32 / format.bytes}u;`,
        ].join('\n'),
      };
    case 'spread':
      return { name: 'statsSpread', wgsl: [...PARTS, 'statsTree', 'statsSpread'], prelude };
    case 'weighted':
      return { name: 'statsWeighted', wgsl: [...PARTS, 'statsTree', 'statsWeighted'], prelude };
    case 'histogram':
      return { name: 'statsHistogram', wgsl: [...PARTS, 'statsHistogram'], prelude };
  }
}

/** A panorama's row has a solid angle in proportion to the sine of its centre's polar angle. */
function rowWeights({ first, count }: Rows, height: number): Uint32Array {
  const weights = Float32Array.from({ length: count }, (_, row) =>
    Math.sin((Math.PI * (first + row + 0.5)) / height),
  );
  return new Uint32Array(weights.buffer);
}

export function statsPasses(step: StatsStep): Pass[] {
  const [source] = step.inputs;
  const format = FORMATS[source.format];
  const tile = tileOf(step);
  const columns = step.width / fieldCount(step);
  const weighting = step.mode === 'weighted' ? step : undefined;
  const coefficients = weighting?.coefficients.slice(0, format.channels) ?? [];
  const thresholds = step.mode === 'histogram' ? thresholdsOf(step, format, step.decodeSrgb) : undefined;
  const pass: Pass = {
    kernel: kernelOf(step, format),
    inputs: [source],
    outputs: [step],
    table: thresholds?.table ?? (step.decodeSrgb ? srgbFloatTable(format.bits[0]) : NO_TABLE),
    cost: (format.channels * source.width * source.height) / (step.width * step.height),
    rowAlignment: 1,
    band(rows) {
      const first = rows.first * tile.height;
      const read = { first, count: Math.min(rows.count * tile.height, source.height - first) };
      const regions = layOut([step], [rows]);
      const header = [
        ...formatWords(format),
        source.width,
        read.count,
        regions[0].offset,
        Number(step.decodeSrgb),
        fieldCount(step),
        first,
        PROJECTIONS.indexOf(weighting?.projection ?? 'flat'),
        ALPHAS.indexOf(weighting?.alpha ?? 'independent'),
        ...[0, 1, 2, 3].map((channel) => floatBits(coefficients[channel] ?? 0)),
        ...(thresholds?.reachable ?? [0, 0, 0, 0]),
      ];
      const weights = weighting?.projection === 'equirect' ? rowWeights(read, source.height) : [];
      const params = new Uint32Array(header.length + weights.length + 4);
      params.set(header);
      params.set(weights, header.length);
      return {
        sourceRows: [read],
        regions,
        params,
        workgroups: [columns, rows.count],
        scratchBytes: SCRATCH_BYTES,
      };
    },
  };
  return [pass];
}
