import { expect, test } from 'vitest';
import { RateWindows } from '../../server/rate-windows.ts';

test("a client's minute starts with its first request", () => {
  const windows = new RateWindows();
  expect(windows.count('a', 0)).toEqual({ requests: 1, secondsLeft: 60 });
  expect(windows.count('b', 30_000)).toEqual({ requests: 1, secondsLeft: 60 });
  expect(windows.count('a', 59_999.9)).toEqual({ requests: 2, secondsLeft: 1 });
  expect(windows.count('a', 60_000)).toEqual({ requests: 1, secondsLeft: 60 });
  expect(windows.count('b', 60_000)).toEqual({ requests: 2, secondsLeft: 30 });
});
