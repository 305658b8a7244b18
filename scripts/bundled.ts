/** Most jobs import these, and as a hundred separate files they took longer to load than a small job to run. */
export const BUNDLED = ['zod', 'commander', 'fastest-levenshtein', 'birpc', 'signal-exit'];
