import { expect, onTestFinished, test, vi } from 'vitest';
import { nextTurn } from '../../../engine/runtime/next-turn.ts';

/** The names of the callers that went on in each turn. Each takes `ms` by the clock, after some waits of its own. */
async function turnsOf(names, ms, calls = 1) {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const turns = [[]];
  let counting;
  const count = () => (counting = setImmediate(() => turns.push([]) && count()));
  count();
  const take = async (name) => {
    for (let call = 0; call < calls; call++) {
      await nextTurn();
      for (let waits = 0; waits < 20; waits++) await Promise.resolve();
      now += ms;
      turns.at(-1).push(name);
    }
  };
  await Promise.all([...names].map(take));
  clearImmediate(counting);
  return turns.map((turn) => turn.join('')).filter(Boolean);
}

test('callers go on in order, and the event loop turns between slow ones', async () => {
  expect(await turnsOf('abc', 50)).toEqual(['a', 'b', 'c']);
});

test('quick callers share a turn until its time is spent', async () => {
  expect(await turnsOf('abcdefg', 2)).toEqual(['abc', 'def', 'g']);
});

test('a caller never goes on twice in one turn', async () => {
  expect(await turnsOf('ab', 0, 3)).toEqual(['ab', 'ab', 'ab']);
});
