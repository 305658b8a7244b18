// The tables that kernels.ts loads. `lookUp` gives the address of each. Bits are counted in eighths.

/** Those of each of ETC1's tables, in rising order. */
export const MODIFIERS: u32 = 0;
/** R, G and B of the block's 16 texels, and then a word for the selector that fits them. */
export const TEXELS: u32 = 1;
/** Lambda in 32nds; the clusters to search; and how many clusters, endpoints and selectors there are. */
export const SETTINGS: u32 = 2;
/** The selectors of the history. */
export const RECENT: u32 = 3;
export const ENDPOINTS: u32 = 4;
/** Four vectors for each endpoint, as `fillPalette` makes them. */
export const PALETTES: u32 = 5;
/** A list for each endpoint. Lists start with the place of each one's first item, and of their end. */
export const NEAR_ENDPOINTS: u32 = 6;
export const DELTA_BITS: u32 = 7;
export const SELECTORS: u32 = 8;
/** Of each selector, and then of each place in the history. */
export const SELECTOR_BITS: u32 = 9;
/** For four clusters at a time: eight vectors with −32 times the mean ranks of two texels, and the sum of their squares. */
export const MEANS: u32 = 10;
/** A list of selectors for each cluster. */
export const MEMBERS: u32 = 11;
/** Room for the error of each row of texels, for the 256 ranks that it can have. */
export const ROW_ERRORS: u32 = 12;
/** 16 and 64 float64 sums for each entry. */
export const ENDPOINT_TALLIES: u32 = 13;
export const SELECTOR_TALLIES: u32 = 14;
export const FREE: u32 = 15;
