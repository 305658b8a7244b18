// What a step counts while it makes its image.

/** Texels of a `convert` step, or a BC6H `encode` step, that held a NaN, held an Inf, or held a finite value out of range. */
export interface Counts {
  nan: number;
  infinite: number;
  clamped: number;
  /** Over the other texels: the largest change of a channel, relative to the texel's largest channel. */
  maxRelativeError: number;
  /** Of a `count` or `coverage` step, or an `encode` step with a threshold: texels that pass the alpha test after it. */
  covered?: number;
  /** Of an `encode` step: texels whose alpha is below 1. */
  translucent?: number;
  /** Of an `encode` step, for R, G, B and A: the sum of squared differences between the decoded blocks and the input, in codes. */
  squaredErrors?: number[];
  /** Of an `encode` step on normals: the angles between the decoded normals and the input's, in degrees. */
  angles?: { sum: number; max: number };
  /** Of a `clamp` step: the texels that it dimmed, and weighted sums of the luminance before it and of what it took. */
  light?: { fireflies: number; energy: number; removed: number };
}

export function emptyCounts(): Counts {
  return { nan: 0, infinite: 0, clamped: 0, maxRelativeError: 0 };
}

export function addCounts(a: Counts, b: Counts): Counts {
  return {
    nan: a.nan + b.nan,
    infinite: a.infinite + b.infinite,
    clamped: a.clamped + b.clamped,
    maxRelativeError: Math.max(a.maxRelativeError, b.maxRelativeError),
    ...(b.covered !== undefined && { covered: (a.covered ?? 0) + b.covered }),
    ...(b.translucent !== undefined && { translucent: (a.translucent ?? 0) + b.translucent }),
    ...(b.squaredErrors && {
      squaredErrors: b.squaredErrors.map((sum, c) => sum + (a.squaredErrors?.[c] ?? 0)),
    }),
    ...(b.angles && {
      angles: { sum: (a.angles?.sum ?? 0) + b.angles.sum, max: Math.max(a.angles?.max ?? 0, b.angles.max) },
    }),
    ...(b.light && {
      light: {
        fireflies: (a.light?.fireflies ?? 0) + b.light.fireflies,
        energy: (a.light?.energy ?? 0) + b.light.energy,
        removed: (a.light?.removed ?? 0) + b.light.removed,
      },
    }),
  };
}
