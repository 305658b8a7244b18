import { refuse } from '../../core/errors.ts';
import { FORMATS, isInteger } from '../../core/formats.ts';
import type { JobOf } from '../../core/job.ts';
import type { BrdfStep } from '../../core/steps/brdf.ts';
import { asRead, converted } from '../planning/conversion.ts';
import { outputFormat, planOutput } from '../planning/output.ts';
import { unused, type Plan } from '../planning/plan.ts';

export function planBrdf(job: JobOf<'brdf'>): Plan {
  const { size = 128 } = job;
  const format = outputFormat(job, FORMATS.rg16float, 'data');
  if (format.channels < 2 || isInteger(format) || format.encoding === 'srgb')
    refuse(
      `format=${format.name} cannot hold the table, which is two channels of linear data from 0 to 1; use a format such as rg16float or rg16unorm`,
    );
  const table: BrdfStep = { kind: 'brdf', inputs: [], format: 'rg32float', width: size, height: size };
  const output = planOutput(job, [converted(asRead(table), format)], {
    layers: 1,
    cube: false,
    array: false,
    premultiplied: false,
    primaries: 'unspecified',
    bottomUp: false,
  });
  return {
    ...output,
    recipe: 'texkiln.brdf/1',
    options: { size, format: format.name, ...output.options },
    warnings: [
      ...output.warnings,
      ...unused(job, ['outputAlpha', 'nonFinite'], 'the table is opaque and finite'),
    ],
    conclude: () => ({ warnings: [], figures: {} }),
  };
}
