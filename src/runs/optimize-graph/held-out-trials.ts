import type { Evaluator } from "./evaluator.js";
import type { Split } from "./examples.js";
import { changesTo, type Prompts } from "./options.js";
import {
  AHEAD,
  evidenceNeeded,
  fewestToPromote,
  type PairedTest,
  pairedTest,
} from "./paired-test.js";

export interface Edit {
  /** The new text of each prompt that it changes. At its trial, with the edits that it builds on. */
  prompts: Prompts;
  /** All the prompts without it. */
  parent: Prompts;
  /** On held-out inputs. An edit that did not help in training has none. */
  trial?: PairedTest;
}

/** The only judge of what is promoted, and the only user of the held-out inputs. */
export class HeldOutTrials {
  /** Since the last promotion. Each has a share of the error rate. */
  count = 0;
  /** An edit whose trial ends above this e-value is built on, and tried again with what is added. */
  #lead = AHEAD;

  constructor(
    private readonly evaluator: Evaluator,
    private readonly inputs: Split,
    private readonly errorRate: number,
    public confirmed: Prompts,
    private readonly onPromotion: () => void,
  ) {}

  /** False once the next trial would need more inputs than there are, even if it won on each. */
  get canPromote(): boolean {
    const { heldOut, training } = this.inputs;
    const fewest = fewestToPromote(evidenceNeeded(this.count + 1, this.errorRate));
    return fewest <= heldOut.length + training.spare.length;
  }

  /** Compares the prompts that hold an edit with those confirmed. True if they are worth building on. */
  async run(edit: Edit, edited: Prompts): Promise<boolean> {
    const { confirmed } = this;
    const trial = await pairedTest(
      (examples) => this.evaluator.gains(edited, confirmed, examples),
      this.inputs.heldOut,
      evidenceNeeded(++this.count, this.errorRate),
      this.inputs.training.spare,
    );
    Object.assign(edit, { prompts: changesTo(confirmed, edited), parent: confirmed, trial });
    if (trial.outcome === "promoted") {
      [this.confirmed, this.count, this.#lead] = [edited, 0, AHEAD];
      this.onPromotion();
      return true;
    }
    if (trial.evidence.value <= this.#lead) return false;
    this.#lead = trial.evidence.value;
    return true;
  }
}
