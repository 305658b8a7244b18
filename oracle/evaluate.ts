import { FORMATS } from '../core/formats.ts';
import { makesBlocks } from '../core/steps/blocks.ts';
import { isHostStep } from '../core/steps/host.ts';
import { stepsFor, type Outcome, type Step } from '../core/steps/step.ts';
import { createImage, type Image } from '../core/texture.ts';
import { expectAtlas } from './atlas.ts';
import { decodeBlocks } from './blocks/decode.ts';
import { expectBrdf } from './brdf.ts';
import { expectColor } from './color.ts';
import { expectConvert } from './convert.ts';
import { expectConvolve } from './convolve.ts';
import { countedBy, countRows } from './counts.ts';
import { expectEnvmap } from './envmap/envmap.ts';
import { blankAnswer, emptyTally, type Expectation } from './expectation.ts';
import { expectHostStep } from './host.ts';
import { expectResample } from './resample.ts';
import { quantize } from './rounding.ts';
import { expectStats } from './stats/stats.ts';
import { texelLoader, texelWriter, type Rows } from './texels.ts';
import { expectTiles } from './tiles.ts';
import { expectWindow } from './update.ts';

function expectImage(image: Rows): Expectation {
  const load = texelLoader(image);
  const answer = blankAnswer(FORMATS[image.format].channels);
  return (x, y) => {
    load(x, y, answer.value, 0);
    return answer;
  };
}

/** What `step` should give for these images of its inputs. A source should equal its one image. */
export function expectation(step: Step, inputs: Rows[]): Expectation {
  if (makesBlocks(step)) throw new Error('many blocks are right, so the oracle makes none');
  if (step.kind === 'decode') return expectImage(decodeBlocks(inputs[0], FORMATS[step.format].texels));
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
    case 'brdf':
      return expectBrdf(step);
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
    const counted = countedBy(step);
    if (!counted && step.kind !== 'convert' && step.kind !== 'color') continue;
    const tally = counted
      ? countRows(step, { top: 0, bottom: counted.height }, imageOf(counted, images))
      : emptyTally();
    outcome.countsByStep.set(step, tally.counts);
  }
  return outcome;
}
