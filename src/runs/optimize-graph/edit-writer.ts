import type { Evaluation, Evaluator } from "./evaluator.js";
import type { Edit } from "./held-out-trials.js";
import { caseOf, type Reflection } from "./reflector.js";
import type { TrainingSample } from "./training-sample.js";

const SHOWN = { failures: 6, successes: 2 };

/** Asks the reflector for the next text of a prompt. */
export class EditWriter {
  /** Every edit so far, in order. */
  readonly edits: Edit[] = [];
  readonly #attempts = new Map<string, number>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly reflect: (
      reflection: Reflection,
      attempt: number,
    ) => Promise<string | undefined>,
    private readonly isWithdrawn: (name: string, text: string) => boolean,
  ) {}

  /** The failures that are shown first are those that `luck` mends least, and then the worst. */
  async write(name: string, sample: TrainingSample, luck: (run: Evaluation) => number = () => 0) {
    const { evaluator } = this;
    const attempt = this.#attempts.get(name) ?? 0;
    this.#attempts.set(name, attempt + 1);
    const prompt = sample.prompts[name]!;
    const failures = sample.failures
      .filter(({ readers }) => readers.has(name))
      .sort((a, b) => luck(a) - luck(b) || evaluator.scoreOf(a) - evaluator.scoreOf(b));
    const others = sample.runsWith(name).filter((run) => !failures.includes(run));
    const cases = [...failures.slice(0, SHOWN.failures), ...others.slice(-SHOWN.successes)].map(
      (run) => caseOf(name, run, sample, evaluator.scoreOf(run)),
    );
    const rejected = this.edits
      .filter(
        ({ prompts, parent }) => parent[name] === prompt && Object.keys(prompts).join() === name,
      )
      .map(({ prompts }) => prompts[name]!);
    const text = await this.reflect({ name, prompt, cases, rejected }, attempt);
    return text === undefined || this.isWithdrawn(name, text) ? undefined : text;
  }
}
