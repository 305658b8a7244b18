import type { Warning } from '../../core/errors.ts';
import type { SourceInfo } from '../../core/source.ts';
import type { Step, Tally } from '../../core/steps.ts';
import type { Image, TextureHeader } from '../../core/texture.ts';

/** An input texture, before it is decoded. Files that are stacked as layers are one source. */
export interface Source extends SourceInfo {
  /** Of its first file. */
  name: string | undefined;
}

export interface Findings {
  warnings: Warning[];
  figures: Record<string, unknown>;
}

/** Everything about a job that headers decide. The same steps run for each layer. */
export interface Plan {
  /** The algorithm's versioned id. A change to the bytes that it gives needs a new one. */
  recipe: string;
  /** Every option that shapes the result, with defaults filled in. */
  options: Record<string, unknown>;
  warnings: Warning[];
  header: TextureHeader;
  /** The step that makes each level of the result. */
  levels: Step[];
  /** Looks at the decoded source and at the tallies, summed over layers. It may fail the job. */
  conclude(firstImage: Image, tallies: Map<Step, Tally>): Findings;
}

export function noEffect(option: string, reason: string): Warning {
  return { code: 'no-effect', message: `${option} has no effect: ${reason}` };
}
