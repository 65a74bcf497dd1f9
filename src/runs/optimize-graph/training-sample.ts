import { mean, sum } from "../../tools/math/statistics.js";
import type { Evaluation, Evaluator } from "./evaluator.js";
import type { TrainingInputs } from "./examples.js";
import type { Prompts } from "./options.js";

/** How much more a prompt is suspected if the feedback on every failure names it. */
const NAMED = 8;

/** The runs of some prompts on the first training inputs: as few as show enough failures. */
export class TrainingSample {
  readonly runs: Evaluation[] = [];

  constructor(
    private readonly evaluator: Evaluator,
    readonly prompts: Prompts,
    private readonly training: TrainingInputs,
  ) {}

  get canGrow(): boolean {
    return this.runs.length < this.training.length;
  }

  /** Runs more inputs, until `limit` are run or so many have failed. */
  async grow(limit: number, failures = Infinity): Promise<void> {
    const end = Math.min(limit, this.training.length);
    while (this.failures.length < failures && this.runs.length < end) {
      const from = this.runs.length;
      const next = this.training.take(from, Math.min(end, from + failures - this.failures.length));
      this.runs.push(...(await this.evaluator.evaluate(this.prompts, next)));
    }
  }

  /** The runs to mend. Where scores are graded nearly all fall short, so the better ones wait. */
  get failures(): Evaluation[] {
    const scores = this.runs.map((run) => this.evaluator.scoreOf(run));
    const middle = Math.max(mean(scores), Math.min(...scores));
    return this.runs.filter((run, at) => scores[at]! <= middle && this.hasFailed(run));
  }

  get failureRate(): number {
    return this.failures.length / this.runs.length;
  }

  /** How far the mean score is from full marks, from 0 to 1. For scores of 0 or 1 it is the failure rate. */
  get shortfall(): number {
    const { evaluator, runs } = this;
    const top = Math.max(1, evaluator.highest);
    const missed = sum(runs.map((run) => top - evaluator.scoreOf(run)));
    return missed / (top - evaluator.lowest) / runs.length;
  }

  /** Full marks are 1, or the best score seen if that is higher and some run has scored less. */
  hasFailed({ score }: Evaluation): boolean {
    const { highest } = this.evaluator;
    if (score === null || score < Math.max(1, highest)) return true;
    return highest > 1 && this.runs.every((run) => run.score === highest);
  }

  runsWith(name: string): Evaluation[] {
    return this.runs.filter(({ readers }) => readers.has(name));
  }

  /**
   * The prompts that a failure used, and each one's share of the suspicion. It is the share of
   * failures that used it, times the share of its uses that failed (the square of Ochiai's measure,
   * from fault localisation).
   */
  suspicions(): Map<string, number> {
    const { failures } = this;
    const measures = Object.keys(this.prompts).flatMap((name) => {
      const failed = failures.filter(({ readers }) => readers.has(name));
      if (failed.length === 0) return [];
      const named = failed.map(({ feedback = "", readers }) => {
        const words = wordsOf(feedback);
        return Number([name, ...readers.get(name)!].some((each) => words.includes(wordsOf(each))));
      });
      const ochiai = failed.length ** 2 / failures.length / this.runsWith(name).length;
      return { name, measure: ochiai * (1 + NAMED * mean(named)) };
    });
    const total = sum(measures.map(({ measure }) => measure));
    return new Map(measures.map(({ name, measure }) => [name, measure / total]));
  }

  callsPerRun(): number {
    return mean(this.runs.map(({ trace }) => callsIn(trace)));
  }

  /** The model calls from a prompt's first use on, in the mean run that uses it. */
  callsFrom(name: string): number {
    const counts = this.runsWith(name).map(({ trace }) => {
      const first = trace.findIndex((event) => event.kind === "prompt" && event.name === name);
      return callsIn(trace.slice(first));
    });
    return Math.max(1, mean(counts) || 1);
  }
}

const callsIn = (trace: Evaluation["trace"]) => trace.filter(({ kind }) => kind === "model").length;

const wordsOf = (text: string) =>
  ` ${String(text)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;
