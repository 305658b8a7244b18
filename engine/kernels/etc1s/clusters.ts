// Vector quantization by splitting: the cluster with the most error is cut across its principal axis, until there are enough.

export interface Points {
  /** A multiple of 4. */
  size: number;
  /** `size` numbers for each point. */
  values: Uint8Array;
  weights: number[];
}

export interface Cluster {
  /** Its points' numbers, as a view of one array. */
  members: Int32Array;
  mean: Float64Array;
  /** The weighted sum of squared distances from the mean. */
  error: number;
  farthest: number;
}

const POWER_ITERATIONS = 2;

function clusterOf({ size, values, weights }: Points, members: Int32Array): Cluster {
  const mean = new Float64Array(size);
  let total = 0;
  for (let at = 0; at < members.length; at++) {
    const weight = weights[members[at]];
    total += weight;
    for (let axis = 0, from = size * members[at]; axis < size; axis++) mean[axis] += weight * values[from++];
  }
  for (let axis = 0; axis < size; axis++) mean[axis] /= total;
  const cluster = { members, mean, error: 0, farthest: 0 };
  for (let at = 0, most = 0; at < members.length; at++) {
    const own = distance(values, size * members[at], mean);
    cluster.error += weights[members[at]] * own;
    if (own <= most) continue;
    cluster.farthest = members[at];
    most = own;
  }
  return cluster;
}

function distance(values: Uint8Array, at: number, mean: Float64Array): number {
  let sum = 0;
  for (let axis = 0; axis < mean.length; axis += 4, at += 4) {
    const x = values[at] - mean[axis];
    const y = values[at + 1] - mean[axis + 1];
    const z = values[at + 2] - mean[axis + 2];
    const w = values[at + 3] - mean[axis + 3];
    sum += x * x + y * y + (z * z + w * w);
  }
  return sum;
}

function along(direction: Float64Array, values: Uint8Array, at: number, mean: Float64Array): number {
  let sum = 0;
  for (let axis = 0; axis < mean.length; axis++) sum += direction[axis] * (values[at + axis] - mean[axis]);
  return sum;
}

/** By power iteration, from the farthest point. It points towards larger values. */
function principalAxis(
  { size, values, weights }: Points,
  { members, mean, farthest }: Cluster,
): Float64Array {
  let direction = mean.map((value, axis) => values[size * farthest + axis] - value);
  for (let turn = 0; turn < POWER_ITERATIONS; turn++) {
    const next = new Float64Array(size);
    for (let at = 0; at < members.length; at++) {
      const point = members[at];
      const pull = weights[point] * along(direction, values, size * point, mean);
      for (let axis = 0; axis < size; axis++) next[axis] += pull * (values[size * point + axis] - mean[axis]);
    }
    direction = next;
  }
  return direction.reduce((a, b) => a + b) < 0 ? direction.map((value) => -value) : direction;
}

function halvesOf(points: Points, cluster: Cluster): Cluster[] {
  const { members, mean } = cluster;
  const direction = principalAxis(points, cluster);
  let below = 0;
  for (let at = 0; at < members.length; at++) {
    const point = members[at];
    if (along(direction, points.values, points.size * point, mean) >= 0) continue;
    members[at] = members[below];
    members[below++] = point;
  }
  return [members.subarray(0, below), members.subarray(below)].map((half) => clusterOf(points, half));
}

/** At most `count` clusters, in an order that keeps similar ones near each other. Weights are whole numbers above 0. */
export function clustersOf(points: Points, count: number): Cluster[] {
  const byError = [clusterOf(points, Int32Array.from(points.weights.keys()))];
  while (byError.length < count && byError[byError.length - 1].error > 0) {
    for (const half of halvesOf(points, byError.pop()!)) {
      let [low, high] = [0, byError.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (byError[middle].error < half.error) low = middle + 1;
        else high = middle;
      }
      byError.splice(low, 0, half);
    }
  }
  return byError.toSorted((a, b) => a.members.byteOffset - b.members.byteOffset);
}

/** The numbers of the `wanted` clusters that are nearest to a point. */
export function nearestClusters(
  { size, values }: Points,
  point: number,
  clusters: Cluster[],
  wanted: number,
): number[] {
  const [found, distances]: number[][] = [[], []];
  for (let cluster = 0; cluster < clusters.length; cluster++) {
    const own = distance(values, size * point, clusters[cluster].mean);
    let rank = found.length;
    while (rank > 0 && distances[rank - 1] > own) rank--;
    if (rank >= wanted) continue;
    found.splice(rank, 0, cluster);
    distances.splice(rank, 0, own);
    found.length = Math.min(found.length, wanted);
  }
  return found;
}
