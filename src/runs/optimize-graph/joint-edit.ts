import type { EditWriter } from "./edit-writer.js";
import type { Evaluation, Evaluator } from "./evaluator.js";
import { TrainingInputs } from "./examples.js";
import { changesTo, type Prompts } from "./options.js";
import { TrainingSample } from "./training-sample.js";

/** Where two prompts spoil the same runs, an edit of one alone shows nothing. This edits all at once. */
export class JointEditor {
  /** Each attempt goes on from the last, since a later fault may show only once an earlier one is gone. */
  #draft: Prompts;

  constructor(
    private readonly evaluator: Evaluator,
    private readonly writer: EditWriter,
    private readonly parent: Prompts,
  ) {
    this.#draft = parent;
  }

  /** The fewest edits that together mend one of these failures, if this attempt finds any. */
  async attempt(failures: readonly Evaluation[]) {
    const { evaluator, parent } = this;
    const examples = failures.map(({ example }) => example);
    const sample = new TrainingSample(evaluator, this.#draft, new TrainingInputs(examples));
    await sample.grow(Infinity);
    let draft = { ...this.#draft };
    for (const name of sample.suspicions().keys()) {
      draft[name] = (await this.writer.write(name, sample)) ?? draft[name]!;
    }
    let mended = await this.#mendedBy(draft, failures);
    this.#draft = mended.length > 0 ? parent : draft;
    if (mended.length === 0) return undefined;

    for (const name of Object.keys(draft)) {
      const without = { ...draft, [name]: parent[name]! };
      const still = await this.#mendedBy(without, mended);
      if (still.length > 0) [draft, mended] = [without, still];
    }
    return { prompts: changesTo(parent, draft), mended };
  }

  async #mendedBy(prompts: Prompts, failures: readonly Evaluation[]): Promise<Evaluation[]> {
    const examples = failures.map(({ example }) => example);
    const gains = await this.evaluator.gains(prompts, this.parent, examples);
    return failures.filter((_, at) => gains[at]! > 0);
  }
}
