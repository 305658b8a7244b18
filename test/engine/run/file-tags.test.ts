// What a file says of its alpha, range and colour reaches the result, its warnings and its recipe.

import { describe, expect, test } from 'vitest';
import { encodeTga } from '../../../fixtures/tga.ts';
import { useEngine } from '../../support/engine.ts';

const kiln = useEngine();

describe.each(['gpu', 'cpu'])('on %s', (backend) => {
  /** The texels of level 0, the warnings, and the recipe's suffixes. */
  async function outcome(job, input) {
    const { texels, warnings, report } = await kiln.texture({ op: 'mips', backend, ...job }, input);
    return [texels(0).flat(), warnings, report.recipe.split('+').slice(1)];
  }

  test("a mask in a TGA file's spare byte is kept by the remedy that the warning names", async () => {
    const data = [1, 2, 3, 0, 1, 2, 3, 9];
    const tga = encodeTga({ width: 2, height: 1, type: 2, bits: 32, descriptor: 0, attributesType: 0, data });
    const opaque = [3, 2, 1, 255, 3, 2, 1, 255];
    const kept = [[3, 2, 1, 0, 3, 2, 1, 9], [], ['tga-mask/1']];
    expect(await outcome({}, tga)).toEqual([opaque, ['alpha-ignored'], []]);
    expect(await outcome({ alpha: 'opaque' }, tga)).toEqual([opaque, [], []]);
    expect((await outcome({ op: 'hiz', depth: 'standard' }, tga))[1]).not.toContain('alpha-ignored');
    expect(await outcome({ inputAlpha: 'straight' }, tga)).toEqual(kept);
    expect(await outcome({ op: 'color', inputAlpha: 'straight' }, tga)).toEqual(kept);
    expect(await outcome({ op: 'pipeline', steps: [{ op: 'mips', inputAlpha: 'straight' }] }, tga)).toEqual(
      kept,
    );
  });
});
