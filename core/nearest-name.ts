import { closest, distance } from 'fastest-levenshtein';

function bare(text: string): string {
  return text
    .slice(0, 64)
    .toLowerCase()
    .replaceAll(/[^a-z\d]/g, '');
}

/** `rgba8srgb` abbreviates `rgba8unorm-srgb`: it starts alike, and has at least half of the letters in their order. */
function abbreviates(short: string, full: string): boolean {
  return 2 * short.length >= full.length && new RegExp(`^${short.split('').join('.*')}`).test(full);
}

function letters(text: string): string {
  return text.split('').toSorted().join('');
}

/** The known name that a wrong one is a slip of, if there is one. Case and punctuation do not count. */
export function nearestName(name: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const [typed, candidates] = [bare(name), known.map(bare)];
  const nearest = closest(typed, candidates);
  const edits = distance(typed, nearest);
  const spelledOut = edits > 1 ? candidates.find((full) => abbreviates(typed, full)) : undefined;
  const isNear =
    edits <= (typed.length < 5 ? 1 : Math.max(2, typed.length / 5)) ||
    letters(typed) === letters(nearest) ||
    abbreviates(nearest, typed);
  return known[candidates.indexOf(spelledOut ?? (isNear ? nearest : ''))];
}

/** A question with the nearest name, or `otherwise`. */
export function didYouMean(name: string, known: readonly string[], otherwise: string): string {
  const nearest = nearestName(name, known);
  return nearest ? `did you mean ${nearest}?` : otherwise;
}
