// Our own result, from its first level to its file.

import type { Limits } from '../../../core/limits.ts';
import type { VerifyReport } from '../../../core/report.ts';
import { emptyCounts } from '../../../core/steps/counts.ts';
import type { Reduction } from '../../../core/steps/resample.ts';
import type { Step } from '../../../core/steps/step.ts';
import { emptyFigureVerdict, judgeFigures, type ExpectedFigures } from '../../../oracle/figures/expected.ts';
import type { Readings } from '../../../oracle/intermediates.ts';
import type { Judgement } from '../../../oracle/verdict.ts';
import { writesEtc1s, type Findings, type Plan } from '../../planning/plan.ts';
import { imagesOf, type Computation, type Watcher } from '../compute.ts';
import type { WrittenFile } from '../write.ts';
import { judgeBlocks, type BlockFindings } from './blocks.ts';
import { expectedFigures, judgeCounts, tallySteps } from './figures.ts';
import { misplaced, readBack } from './file.ts';
import type { OracleQueue } from './oracle-queue.ts';
import { verifyReport } from './report.ts';
import { StepJudge, type JobTerms } from './steps.ts';
import { inVolumeTerms } from './volumes.ts';

/** Give `watch` to `compute`. Then call `judgeTexels` and, if that passes, `judgeFile`. */
export class ResultJudge {
  /** Of each level, once the texels are judged. */
  judgements: Judgement[] = [];
  readonly #plan: Plan;
  readonly #queue: OracleQueue;
  readonly #steps: StepJudge;
  readonly #earlier: ResultJudge | undefined;
  readonly #figures = emptyFigureVerdict();
  #blocks: BlockFindings | undefined;
  #expected: ExpectedFigures = {};

  constructor(plan: Plan, { bounds, ...terms }: JobTerms & { bounds?: Reduction }, queue: OracleQueue) {
    this.#plan = plan;
    this.#queue = queue;
    this.#steps = new StepJudge({ levels: plan.levels, counted: plan.counted, bounds }, terms, queue);
    this.#earlier = plan.earlier && new ResultJudge(plan.earlier, terms, queue);
  }

  readonly watch: Watcher = (run, images, stage) =>
    stage === this.#plan ? this.#steps.offer(run, images) : this.#earlier!.watch(run, images, stage);

  async #judgeBlocks({ encodings }: Computation): Promise<BlockFindings | undefined> {
    const { blocks } = this.#plan;
    // A volume's smaller levels have fewer slices.
    const layers = blocks?.map((step) =>
      encodings
        .filter(({ images }) => images.has(step))
        .map(({ images, countsByStep }) => ({
          input: images.get(step.inputs[0])!,
          blocks: images.get(step)!,
          reported: countsByStep.get(step) ?? emptyCounts(),
        })),
    );
    return blocks && judgeBlocks(blocks, layers!, this.#queue);
  }

  /** The steps, the blocks, what both counted, and how the layers were put together. */
  async judgeTexels(computed: Computation): Promise<VerifyReport> {
    const earlier = this.#earlier;
    const before = await earlier?.judgeTexels(computed.earlier!);
    if (earlier && before?.status === 'fail') {
      this.judgements = earlier.judgements;
      return before;
    }
    const [judgements, blocks, tallies, failures] = await Promise.all([
      this.#steps.judgements(),
      this.#judgeBlocks(computed),
      tallySteps(this.#plan, computed.outcomes, this.#queue),
      misplaced(this.#plan, computed),
    ]);
    [this.judgements, this.#blocks] = [judgements, blocks];
    judgeCounts(this.#figures, tallies, computed.countsByStep);
    const readings = async (run: number, step: Step): Promise<Readings> => [
      computed.outcomes[run].images.get(step)!,
    ];
    this.#expected = await expectedFigures(
      this.#plan,
      { readings, tallies, encoded: blocks?.levels, earlier: earlier && earlier.#expected },
      this.#queue,
    );
    return this.#report(failures.length > 0 ? failures : undefined);
  }

  /** The figures and the file, as the user gets them. */
  async judgeFile(
    computed: Computation,
    { figures }: Findings,
    { pieces }: WrittenFile,
    limits: Limits,
  ): Promise<VerifyReport> {
    const { header } = this.#plan;
    judgeFigures(
      this.#figures,
      this.#expected,
      header ? figures : JSON.parse(Buffer.concat(pieces).toString()),
    );
    // ETC1S was judged as the texels that its encoder meant, and Basis Universal must decode the file to those.
    const judged = writesEtc1s(this.#plan)
      ? imagesOf(this.#plan.blocks!, computed.encodings)
      : computed.stored;
    return this.#report(header && (await readBack(this.#plan, judged, pieces, limits, this.#queue)));
  }

  #report(fileFailures: string[] | undefined): VerifyReport {
    return inVolumeTerms(
      this.#plan,
      verifyReport(this.judgements, {
        blocks: this.#blocks?.verdicts,
        figures: this.#figures,
        fileFailures,
      }),
    );
  }
}
