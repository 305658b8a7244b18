import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonInPieces } from '../../../engine/runtime/json.ts';

test.each(['', '  '])('with a gap of %j, the text is that of JSON.stringify', async (gap) => {
  await fc.assert(
    fc.asyncProperty(fc.object({ withDate: true, withSparseArray: false }), async (value) => {
      expect(Buffer.concat(await jsonInPieces(value, gap)).toString()).toBe(
        JSON.stringify(value, undefined, gap),
      );
    }),
  );
});

test('long figures come in pieces, and a signal ends them', async () => {
  const figures = { layers: Array.from({ length: 1000 }, () => ({ counts: Array(500).fill(1) })) };
  const pieces = await jsonInPieces(figures);
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(300_000);
  expect(JSON.parse(Buffer.concat(pieces).toString())).toEqual(figures);
  await expect(jsonInPieces(figures, '', AbortSignal.abort(new Error('enough')))).rejects.toThrow('enough');
});
