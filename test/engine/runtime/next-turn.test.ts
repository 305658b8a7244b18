import { expect, test } from 'vitest';
import { nextTurn } from '../../../engine/runtime/next-turn.ts';

test('callers go on in order, and the event loop turns between them', async () => {
  const events = [];
  const take = async (name) => {
    await nextTurn();
    events.push(name);
    setImmediate(() => events.push('turn'));
  };
  await Promise.all(['a', 'b', 'c'].map(take));
  expect(events).toEqual(['a', 'turn', 'b', 'turn', 'c']);
});
