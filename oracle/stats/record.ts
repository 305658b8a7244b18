// What the definitions of the stats records share.

import { FLOAT_ERROR } from '../expectation.ts';

/** One channel of one field. */
export type Figure = [value: number, margin?: number];

/** A term meets 2 additions among four neighbours, 15 down a column and 7 across a workgroup. */
export const TREE_ERROR = 24 * FLOAT_ERROR;

/** A code becomes a float32 by a table, or by a division that is good to 2.5 units in the last place. */
export const DECODE_ERROR = 3 * FLOAT_ERROR;
