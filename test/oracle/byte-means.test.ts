import { expect, test } from 'vitest';
import { sourceStep } from '../../core/steps/step.ts';
import { byteMeansSkipper } from '../../oracle/byte-means.ts';
import { judgeTexels } from '../../oracle/judge-texels.ts';
import { imageOf } from '../../oracle/evaluate.ts';
import { expectResample } from '../../oracle/resample.ts';
import { randomImage } from '../support/backends.ts';
import { halve } from './small-steps.ts';

const rows = ['rgba8unorm', 'bgra8unorm-srgb'].flatMap((format) =>
  [false, true].flatMap((alphaWeighted) =>
    [
      [64, 'area'],
      [61, 'area'],
      [61, 'bilinear'],
    ].map((rest) => [format, alphaWeighted, ...rest]),
  ),
);

test.each(rows)(
  '%s, weighted by alpha %s, %d wide, by %s: skipping changes no finding',
  (format, alphaWeighted, width, filter) => {
    const input = randomImage(format, width, 46);
    const step = halve(sourceStep(input), { alphaWeighted, filter });
    const image = imageOf(step, new Map([[step.inputs[0], input]]));
    const expected = expectResample(step, [input]);
    let asked = 0;
    const findings = (skip?) => {
      asked = 0;
      const counted = (x, y) => (asked++, expected(x, y));
      return judgeTexels(
        counted,
        image,
        { top: 0, bottom: step.height },
        { layer: 0, picture: true },
        { skip },
      );
    };
    expect(findings()).toEqual(findings(byteMeansSkipper(step, input, image)));
    expect(asked).toBeLessThan((step.width * step.height) / 4);

    for (let at = 0; at < image.data.length; at += 13) image.data[at] += at % 2 === 0 ? 1 : -1;
    expect(findings().mismatches).toBeGreaterThan(150);
    expect(findings(byteMeansSkipper(step, input, image))).toEqual(findings());
  },
);
