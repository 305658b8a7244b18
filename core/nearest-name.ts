import { closest } from 'fastest-levenshtein';

/** The known name that a misspelt one is closest to, ignoring case, dashes and underscores. */
export function nearestName(name: string, known: readonly string[]): string {
  const bare = (text: string): string => text.slice(0, 64).toLowerCase().replaceAll(/[-_]/g, '');
  const candidates = known.map(bare);
  return known[candidates.indexOf(closest(bare(name), candidates))];
}
