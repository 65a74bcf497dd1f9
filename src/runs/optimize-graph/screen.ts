import { mean } from "../../tools/math/statistics.js";
import type { Evaluation, Evaluator } from "./evaluator.js";
import type { Edit } from "./held-out-trials.js";
import { Posterior } from "./posterior.js";
import type { TrainingSample } from "./training-sample.js";

/** A change of score under this share of the largest gain so far is taken for noise. */
const NOISE = 0.33;

/** One edit, run on one training input. */
interface Result {
  readonly edit: Edit;
  readonly name: string;
  /** The run without the edit. */
  readonly run: Evaluation;
  readonly gain: number;
  /** The model calls that could not be replayed. */
  readonly calls: number;
  /** The results that other edits had on this input before. */
  readonly earlier: readonly Result[];
}

/** An edit of several prompts is filed under the first. */
export const nameOf = (edit: Edit) => Object.keys(edit.prompts)[0]!;

/** What each edit has done on training inputs, and what follows from that. */
export class Screen {
  readonly #results: Result[] = [];
  readonly #byRun = new Map<Evaluation, Result[]>();
  #noise = 0;

  constructor(
    private readonly evaluator: Evaluator,
    readonly sample: TrainingSample,
  ) {}

  async run(edit: Edit, run: Evaluation): Promise<void> {
    const { evaluator, sample } = this;
    const prompts = { ...sample.prompts, ...edit.prompts };
    const edited = (await evaluator.evaluate(prompts, [run.example]))[0]!;
    const gain = evaluator.scoreOf(edited) - evaluator.scoreOf(run);
    const replayed = new Set(samplesIn(run));
    const calls = samplesIn(edited).filter((each) => !replayed.has(each)).length;
    const earlier = this.#byRun.get(run) ?? [];
    const result = { edit, name: nameOf(edit), run, gain, calls, earlier };
    this.#results.push(result);
    this.#byRun.set(run, [...earlier, result]);
    this.#noise = Math.max(this.#noise, NOISE * gain);
  }

  hasRun(edit: Edit | undefined, run: Evaluation): boolean {
    return this.#byRun.get(run)?.some((result) => result.edit === edit) ?? false;
  }

  hasMended(edit: Edit): boolean {
    return this.#results.some((result) => result.edit === edit && result.gain > this.#noise);
  }

  /** The failures that no edit has mended. */
  unmended(): Evaluation[] {
    const isMended = (run: Evaluation) =>
      this.#byRun.get(run)?.some(({ gain }) => gain > this.#noise);
    return this.sample.failures.filter((run) => !isMended(run));
  }

  /** How often edits of other prompts mended a failure, which then says little about this one. */
  luck(name: string, run: Evaluation, results: readonly Result[] = this.#byRun.get(run) ?? []) {
    const others = results.filter((result) => result.name !== name);
    return others.filter(({ gain }) => gain > this.#noise).length / (others.length + 1);
  }

  posterior(name: string): Posterior {
    const used = this.sample.runsWith(name);
    const failures = new Set(this.sample.failures);
    const failureRate = (used.filter((run) => failures.has(run)).length + 1) / (used.length + 2);
    const posterior = new Posterior(failureRate);
    for (const { edit, run, gain, earlier } of this.#results.filter((each) => each.name === name)) {
      // A failure that gets worse still counts as a success that broke.
      const broke = gain < -this.#noise;
      const failed = failures.has(run) && !broke;
      const luck = this.luck(name, run, earlier);
      posterior.observe({ edit, input: run, failed, luck }, failed ? gain > this.#noise : broke);
    }
    return posterior;
  }

  /** The model calls that an edit of each prompt is likely to take on one input. */
  costs(): Map<string, number> {
    const names = Object.keys(this.sample.prompts);
    const later = new Map(names.map((name) => [name, this.sample.callsFrom(name) - 1]));
    // A later call is replayed if its input did not change, and graphs differ in how often that is.
    const shares = this.#results.flatMap(({ name, calls }) =>
      later.get(name)! > 0 ? Math.max(0, calls - 1) / later.get(name)! : [],
    );
    const share = mean([0.5, ...shares]);
    return new Map(
      names.map((name) => {
        const seen = this.#results.flatMap((each) => (each.name === name ? each.calls : []));
        return [name, Math.max(1, mean([1 + share * later.get(name)!, ...seen]))];
      }),
    );
  }
}

const samplesIn = ({ trace }: Evaluation) =>
  trace.flatMap((event) => (event.kind === "model" ? event.sample : []));
