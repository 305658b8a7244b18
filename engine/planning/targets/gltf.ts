// `target=gltf`: a texture that KHR_texture_basisu allows.

import { FORMATS, isTranscoded } from '../../../core/formats.ts';
import { traitsOf } from '../../../core/job.ts';
import type { TextureHeader } from '../../../core/texture.ts';
import type { Plan, Source } from '../plan.ts';
import { cannotLoad, isOpen } from './remedies.ts';
import { givenOptions, primariesRemedy } from './faults.ts';
import { checkWholeBlocks, checkWholeChain, isWholeBlocks, resizedToBlocks } from './sizes.ts';
import { lastStep, type PlanWith, type TextureJob } from '../texture-job.ts';

const GLTF_BLOCKS = FORMATS['uastc-4x4-unorm'];

function curveRemedy(job: TextureJob): string {
  if (!givenOptions(job).some(({ op }) => op === 'color')) return 'leave out format, or give role=data';
  return `give to=srgb${job.format ? ', and leave out format' : ''}`;
}

/** What KHR_texture_basisu requires of an image. The cube of a light is no material's texture, and has its own levels. */
function checkGltf(job: TextureJob, sources: Source[], header: TextureHeader, isLight: boolean): void {
  if (header.array || header.layers > (header.cube ? 6 : 1))
    cannotLoad(job, 'arrays', 'make one texture for each image');
  if (header.depth) cannotLoad(job, 'volumes', 'leave out target');
  if (header.cube && !isLight) cannotLoad(job, 'cubes', 'leave out target, and give encode=uastc');
  if (!isLight) checkWholeChain(job, header);
  if (header.bottomUp) cannotLoad(job, 'rows from the bottom up', 'leave out flipY');
  if (header.premultiplied) cannotLoad(job, 'premultiplied alpha', 'give outputAlpha=straight');
  const srgb = FORMATS[header.format].encoding === 'srgb';
  if (srgb && header.primaries !== 'bt709')
    cannotLoad(job, `colour with ${header.primaries} primaries`, primariesRemedy({ job, sources }));
  if (!srgb && header.primaries !== 'unspecified')
    cannotLoad(job, 'colour that is not encoded as sRGB', curveRemedy(job));
  checkWholeBlocks(job, header, GLTF_BLOCKS);
}

export function planForGltf(given: TextureJob, sources: Source[], planWith: PlanWith): Plan {
  const { format, container = 'ktx2', encode = 'uastc' } = given;
  if (!isTranscoded(encode))
    cannotLoad(given, `encode=${encode}`, 'leave that out: it takes only UASTC and ETC1S');
  if (container !== 'ktx2') cannotLoad(given, `container=${container}`, 'use ktx2');
  if (format && format !== 'rgba8unorm' && format !== 'rgba8unorm-srgb')
    cannotLoad(given, format, `leave out format=${format}: it takes only UASTC and ETC1S`);

  let job: TextureJob = { ...given, encode };
  const { header } = planWith(job);
  if (!header) return planWith(given);
  if (header.premultiplied && isOpen(job, { outputAlpha: 'straight' }))
    job = { ...job, outputAlpha: 'straight' };
  if (header.bottomUp) job = { ...job, flipY: job.flipY ?? false };
  if (!isWholeBlocks(header, GLTF_BLOCKS))
    job = { ...job, size: resizedToBlocks(job, header, GLTF_BLOCKS) ?? job.size };
  const plan = planWith(job);
  const isLight = plan.header!.cube && traitsOf(lastStep(job, plan)).orientsForTarget === true;
  checkGltf(job, sources, plan.header!, isLight);
  if (!isLight) return plan;
  const message = 'KHR_texture_basisu takes no cubes; load this one beside the model, as its environment';
  return { ...plan, warnings: [...plan.warnings, { code: 'target-layers', message }] };
}
