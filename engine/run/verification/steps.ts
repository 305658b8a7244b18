// The steps of every run of a plan, judged in bands on the threads.

import type { Job } from '../../../core/job.ts';
import type { Step } from '../../../core/steps/step.ts';
import { rowBytes, type Image } from '../../../core/texture.ts';
import { bandsOf, rowsOf, type Band } from '../../../oracle/bands.ts';
import type { Readings } from '../../../oracle/intermediates.ts';
import {
  bandsOfCheck,
  checksOf,
  givenImage,
  unjudgedTexels,
  type Check,
  type Exhibit,
  type Scope,
} from '../../../oracle/judge.ts';
import type { Rows } from '../../../oracle/texels.ts';
import {
  addFindings,
  judgementOf,
  type Findings,
  type Judgement,
  type Terms,
} from '../../../oracle/verdict.ts';
import { unwrittenImage } from '../../backends/images.ts';
import type { OracleQueue } from './oracle-queue.ts';

export type JobTerms = Omit<Terms, 'layer'>;

export function termsOf({ op, verify }: Job): JobTerms {
  return { full: verify === 'full', depth: op === 'hiz' };
}

interface Run extends Exhibit {
  /** Of the steps that the oracle has had to work out. */
  derived: Map<Step, Promise<Readings>>;
  findings: Map<Check, Promise<Findings>>;
}

function rowsRead(inputs: Readings[], { reads }: Band): Rows[][] {
  return inputs.map((images) => images.map((image) => rowsOf(image, reads)));
}

export class StepJudge {
  readonly #scope: Scope;
  readonly #terms: JobTerms;
  readonly #queue: OracleQueue;
  readonly #checks: Check[];
  readonly #bands = new Map<Check, Band[]>();
  readonly #runs: Run[] = [];

  constructor(scope: Scope, terms: JobTerms, queue: OracleQueue) {
    this.#scope = scope;
    this.#terms = terms;
    this.#queue = queue;
    this.#checks = checksOf(scope);
  }

  /** Takes the images that a run has made so far, and starts on every step that they allow. */
  offer(layer: number, images: ReadonlyMap<Step, Image>, candidate?: Image[]): void {
    const run = (this.#runs[layer] ??= {
      images: new Map(),
      candidate,
      derived: new Map(),
      findings: new Map(),
    });
    for (const [step, image] of images) run.images.set(step, image);
    if (this.#terms.stopEarly) return;
    const exists = (step: Step): boolean => candidate !== undefined || run.images.has(step);
    for (const check of this.#checks) {
      // `judgements` sees the failure, unless the job has failed before that.
      if ([check.step, ...check.inputs].every(exists)) this.#findingsOf(layer, check).catch(() => {});
    }
  }

  /** The image of a step as it was given, or else as the oracle works it out. */
  readonly readings = async (layer: number, step: Step, check?: Check): Promise<Readings> => {
    const run = this.#runs[layer];
    const given = givenImage(this.#scope, run, check, step);
    if (given) return [given];
    if (!run.derived.has(step)) run.derived.set(step, this.#derive(layer, step));
    return run.derived.get(step)!;
  };

  async #derive(layer: number, step: Step): Promise<Readings> {
    const inputs = await Promise.all(step.inputs.map((input: Step) => this.readings(layer, input)));
    const readings = [0, 1, 2].map(() => unwrittenImage(step));
    let count = 1;
    const deriveBand = async (band: Band): Promise<void> => {
      const made = await this.#queue.call(band.cost, 'readingsOf', step, band, rowsRead(inputs, band));
      for (const [index, { data }] of readings.entries())
        data.set((made[index] ?? made[0]).data, band.top * rowBytes(step));
      count = Math.max(count, made.length);
    };
    await Promise.all(bandsOf(step, true).map(deriveBand));
    return readings.slice(0, count);
  }

  #findingsOf(layer: number, check: Check): Promise<Findings> {
    const { findings } = this.#runs[layer];
    if (!findings.has(check)) findings.set(check, this.#judge(layer, check));
    return findings.get(check)!;
  }

  async #judge(layer: number, check: Check): Promise<Findings> {
    const { images, candidate } = this.#runs[layer];
    const terms = { ...this.#terms, layer };
    const inputs = await Promise.all(check.inputs.map((input) => this.readings(layer, input, check)));
    const actual = candidate?.[check.level] ?? images.get(check.step)!;
    if (!this.#bands.has(check)) this.#bands.set(check, bandsOfCheck(check, terms));
    const judgeBand = (band: Band): Promise<Findings> =>
      this.#queue.call(
        band.cost,
        'judgeBand',
        check,
        band,
        terms,
        rowsRead(inputs, band),
        rowsOf(actual, band),
      );
    return (await Promise.all(this.#bands.get(check)!.map(judgeBand))).reduce(addFindings);
  }

  /** One for each level, over all runs. Call it once every run has offered all its images. */
  async judgements(): Promise<Judgement[]> {
    const judgements: Judgement[] = [];
    let ended = false;
    for (const [level, output] of this.#scope.levels.entries()) {
      const found: [Step, Findings][] = [];
      for (const check of this.#checks.filter((each) => each.level === level && !ended)) {
        const layers = await Promise.all(this.#runs.map((_, layer) => this.#findingsOf(layer, check)));
        found.push([check.step, layers.reduce(addFindings)]);
      }
      const unjudged = ended ? 0 : this.#runs.length * unjudgedTexels(this.#scope, level);
      judgements.push(judgementOf(level, output, found, this.#terms, unjudged));
      ended ||= this.#terms.stopEarly === true && judgements[level].verdict.mismatches > 0;
    }
    return judgements;
  }
}
