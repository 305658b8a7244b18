export type Vector = number[];

/** Three rows of three. */
export type Matrix = Vector[];

const AXES = [0, 1, 2];

export function applied(matrix: Matrix, [x, y, z]: Vector): Vector {
  return matrix.map((row) => row[0] * x + row[1] * y + row[2] * z);
}

export function transposed(matrix: Matrix): Matrix {
  return AXES.map((column) => matrix.map((row) => row[column]));
}

export function product(a: Matrix, b: Matrix): Matrix {
  return a.map((row) => applied(transposed(b), row));
}

export function diagonal(scales: Vector): Matrix {
  return AXES.map((row) => AXES.map((column) => (row === column ? scales[row] : 0)));
}

/** A singular matrix gives entries that are not finite. */
export function inverse(matrix: Matrix): Matrix {
  const at = (row: number, column: number): number => matrix[row % 3][column % 3];
  const cofactors = AXES.map((i) =>
    AXES.map((j) => at(i + 1, j + 1) * at(i + 2, j + 2) - at(i + 1, j + 2) * at(i + 2, j + 1)),
  );
  const [determinant] = applied(matrix, cofactors[0]);
  return transposed(cofactors).map((row) => row.map((cofactor) => cofactor / determinant));
}
