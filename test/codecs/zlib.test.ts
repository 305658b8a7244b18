import { expect, onTestFinished, test } from 'vitest';
import { createInflate, deflateSync, inflateSync } from '../../codecs/zlib.ts';
import { canStop, createStopGuard, guarded, useStopGuard } from '../../core/stop-guard.ts';

test('a thread cannot be stopped inside zlib, and enters it no more once it is to stop', () => {
  const guard = createStopGuard();
  useStopGuard(guard);
  onTestFinished(() => useStopGuard(createStopGuard()));
  const deflated = deflateSync(Uint8Array.of(1, 2, 3));
  expect([...inflateSync(deflated)]).toEqual([1, 2, 3]);

  expect([guarded(() => canStop(guard)), canStop(guard)]).toEqual([false, true]);
  for (const enter of [() => inflateSync(deflated), () => deflateSync(deflated), () => createInflate()])
    expect(enter).toThrow('being stopped');
  expect(canStop(guard)).toBe(true);
});
