import { isBlockStep } from '../core/steps/blocks.ts';
import { FORMATS } from '../core/formats.ts';
import { emptyCounts } from '../core/steps/counts.ts';
import { isHostStep } from '../core/steps/host.ts';
import { stepsFor, type Outcome, type Step } from '../core/steps/step.ts';
import { createImage, type Image } from '../core/texture.ts';
import { expectAtlas } from './atlas.ts';
import { decodeBlocks } from './blocks/decode.ts';
import { countColor, expectColor } from './color.ts';
import { countConvert, expectConvert } from './convert.ts';
import { expectConvolve } from './convolve.ts';
import { countCovered } from './coverage.ts';
import { expectEnvmap } from './envmap/envmap.ts';
import { countResize } from './envmap/resize.ts';
import type { Expectation } from './expectation.ts';
import { expectHostStep } from './host.ts';
import { expectResample } from './resample.ts';
import { quantize } from './rounding.ts';
import { expectStats } from './stats/stats.ts';
import { texelReader, texelWriter } from './texels.ts';
import { expectTiles } from './tiles.ts';
import { expectWindow } from './update.ts';

function expectImage(image: Image): Expectation {
  const read = texelReader(image);
  return (x, y) => ({ value: read(x, y) });
}

/** What `step` should give for these images of its inputs. A source should equal its one image. */
export function expectation(step: Step, inputs: Image[]): Expectation {
  if (isBlockStep(step)) {
    if (step.kind === 'encode') throw new Error('many blocks are right, so the oracle makes none');
    return expectImage(decodeBlocks(inputs[0], FORMATS[step.format].texels));
  }
  if (isHostStep(step)) return expectHostStep(step, inputs);
  switch (step.kind) {
    case 'source':
      return expectImage(inputs[0]);
    case 'convert':
      return expectConvert(step, inputs);
    case 'stats':
      return expectStats(step, inputs);
    case 'convolve':
      return expectConvolve(step, inputs);
    case 'envmap':
      return expectEnvmap(step, inputs);
    case 'atlas':
      return expectAtlas(step, inputs);
    case 'color':
      return expectColor(step, inputs);
    case 'tiles':
      return expectTiles(step, inputs);
    case 'window':
      return expectWindow(step, inputs);
    case 'resample':
      return expectResample(step, inputs);
  }
}

/** The image of `step`, correctly rounded. It and what it needs are added to `images` if they are missing. */
export function imageOf(step: Step, images: Map<Step, Image>): Image {
  const known = images.get(step);
  if (known) return known;
  const expected = expectation(
    step,
    step.inputs.map((input) => imageOf(input, images)),
  );
  const image = createImage(step);
  const write = texelWriter(image);
  for (let y = 0; y < step.height; y++) {
    for (let x = 0; x < step.width; x++) {
      const { value, rounding } = expected(x, y);
      write(x, y, quantize(FORMATS[step.format], value, rounding));
    }
  }
  images.set(step, image);
  return image;
}

/** Runs the steps by their definitions: the `reference` backend. */
export function evaluate(outputs: Step[], sources: Map<Step, Image>): Outcome {
  const images = new Map(sources);
  const outcome: Outcome = { images: new Map(), countsByStep: new Map() };
  for (const step of outputs) outcome.images.set(step, imageOf(step, images));
  for (const step of stepsFor(outputs)) {
    if (step.kind === 'convert')
      outcome.countsByStep.set(step, countConvert(step, imageOf(step.inputs[0], images)));
    if (step.kind === 'envmap' && step.mode === 'resize')
      outcome.countsByStep.set(step, countResize(imageOf(step.inputs[0], images)));
    if (step.kind === 'color')
      outcome.countsByStep.set(step, countColor(step, imageOf(step.inputs[0], images)));
    if (step.kind !== 'count' && step.kind !== 'coverage') continue;
    const covered = countCovered(imageOf(step.kind === 'count' ? step.inputs[0] : step, images), step.cutoff);
    outcome.countsByStep.set(step, { ...emptyCounts(), covered });
  }
  return outcome;
}
