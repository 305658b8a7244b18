/** One way to do a scenario's work. */
export interface Contender {
  name: string;
  /** Does the work once, untimed, and throws unless the output is right. May return other figures, such as memory. */
  check(): Promise<Record<string, number> | void>;
  /** Does the work once, and returns the milliseconds it took. */
  sample(): Promise<number>;
}

export interface Contest {
  contenders: Contender[];
  /** The contenders that every time is divided by. */
  baselines: string[];
  /** What the figures were taken on, and how. */
  method: string;
  /** For work so slow that more rounds would take minutes. `method` should say so. */
  maxRounds?: number;
  /** Lines to print below the times. */
  notes?(rows: Row[]): string[];
  /** The marks that the times miss. Each fails the run. */
  misses?(rows: Row[]): string[];
  close(): void | Promise<void>;
}

/** Nothing is set up until `open`, so a scenario that a filter leaves out costs nothing. */
export interface Scenario {
  name: string;
  /** Why it cannot run here. */
  skipped?: string;
  open(): Promise<Contest>;
}

export interface Row {
  name: string;
  medianMs: number;
  samplesMs: number[];
  ratios: Record<string, number>;
  figures: Record<string, number>;
}

export interface Comparison {
  name: string;
  method: string;
  rows: Row[];
  /** Why each contender that failed its check has no row. */
  failures: Record<string, string>;
  notes: string[];
  misses: string[];
}

function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export async function wallTime(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Of every thread in the process, so that work handed to a worker counts, and waiting for a core does not. */
export async function cpuTime(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** Each round starts with another contender, so that drift and warm caches favour none. */
async function sampleInTurn(contenders: readonly Contender[], rounds: number): Promise<number[][]> {
  const samples = contenders.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < contenders.length; turn++) {
      const index = (round + turn) % contenders.length;
      samples[index].push(await contenders[index].sample());
    }
  }
  return samples;
}

export async function compare(scenario: Scenario, rounds: number): Promise<Comparison> {
  const contest = await scenario.open();
  try {
    const figures = new Map<Contender, Record<string, number>>();
    const failures: Record<string, string> = {};
    for (const contender of contest.contenders) {
      try {
        figures.set(contender, (await contender.check()) ?? {});
      } catch (error) {
        failures[contender.name] = String(error);
      }
    }
    const contenders = [...figures.keys()];
    const samples = await sampleInTurn(contenders, Math.min(rounds, contest.maxRounds ?? rounds));
    const medians = Object.fromEntries(contenders.map(({ name }, index) => [name, median(samples[index])]));
    const baselines = contest.baselines.filter((baseline) => baseline in medians);
    const rows = [...figures].map(([{ name }, measured], index) => ({
      name,
      medianMs: medians[name],
      samplesMs: samples[index],
      ratios: Object.fromEntries(baselines.map((baseline) => [baseline, medians[name] / medians[baseline]])),
      figures: measured,
    }));
    return {
      name: scenario.name,
      method: contest.method,
      rows,
      failures,
      notes: contest.notes?.(rows) ?? [],
      misses: contest.misses?.(rows) ?? [],
    };
  } finally {
    await contest.close();
  }
}
