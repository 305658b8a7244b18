// The matrices that fit a weight grid to a block's weights by least squares, along one axis.

import { FILTER_BITS } from '../../structs.generated.ts';
import { axisShares } from './block-modes.ts';

type Matrix = number[][];

function dot(a: number[], b: number[]): number {
  return a.reduce((sum, value, at) => sum + value * b[at], 0);
}

function transposed(rows: Matrix): Matrix {
  return rows[0].map((_, column) => rows.map((row) => row[column]));
}

/** By point: what each texel adds to it in a least-squares fit. Gauss–Jordan elimination solves the normal equations. */
function pseudoInverse(shares: Matrix): Matrix {
  const columns = transposed(shares);
  let rows = columns.map((column) => [...columns.map((other) => dot(column, other)), ...column]);
  for (let pivot = 0; pivot < rows.length; pivot++) {
    const unit = rows[pivot].map((value) => value / rows[pivot][pivot]);
    rows = rows.map((row, at) =>
      at === pivot ? unit : row.map((value, each) => value - row[pivot] * unit[each]),
    );
  }
  return rows.map((row) => row.slice(rows.length));
}

/**
 * For each number of points from 2 on, two square matrices: from texels to the fitted texels, and from texels to the
 * points. Those for the axis across multiply from the right.
 */
export function gridFilters(texels: number, axis: 'across' | 'down'): number[] {
  const matrices = Array.from({ length: texels - 1 }, (_, more) => {
    const shares = axisShares(texels, 2 + more).map((row) => row.map((sixteenths) => sixteenths / 16));
    const toPoints = pseudoInverse(shares);
    const toTexels = shares.map((row) => transposed(toPoints).map((column) => dot(row, column)));
    return [toTexels, toTexels.map((row, point) => toPoints[point] ?? row.map(() => 0))];
  }).flat();
  return (axis === 'across' ? matrices.map(transposed) : matrices)
    .flat(2)
    .map((value) => Math.round(value * 2 ** FILTER_BITS));
}
