import { makesBlocks } from '../../core/steps/blocks.ts';
import { stepsFor, type Outcome, type Step } from '../../core/steps/step.ts';
import type { Image } from '../../core/texture.ts';
import type { Backend, ExecuteOptions } from './backend.ts';

/** One backend makes the texels and `encoder` the blocks, which are the same on any. Blocks feed no texels. */
export function withBlocksOn(encoder: Backend, texels: Backend): Backend {
  async function execute(
    wanted: Step[],
    sources: Map<Step, Image>,
    options?: ExecuteOptions,
  ): Promise<Outcome> {
    const levels = [...new Set(wanted.map((step) => (makesBlocks(step) ? step.inputs[0] : step)))];
    const known = stepsFor(levels, sources).length === 0;
    const first = known ? undefined : await texels.execute(levels, sources, options);
    const last = await encoder.execute(wanted, new Map([...sources, ...(first?.images ?? [])]), options);
    return {
      images: last.images,
      countsByStep: new Map([...(first?.countsByStep ?? []), ...last.countsByStep]),
    };
  }
  return { name: texels.name, execute };
}
