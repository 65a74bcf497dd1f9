import { isDeepStrictEqual } from "node:util";
import type { GraphPrompts } from "../../prompts/store/graph-prompts.js";
import type { Trial } from "../../prompts/store/prompt-version.js";
import { mean } from "../../tools/math/statistics.js";
import type { Edit } from "./held-out-trials.js";
import type { Prompts } from "./options.js";
import { type PairedTest, tally } from "./paired-test.js";

export interface GraphEdit<Name extends string = string> {
  name: Name;
  prompt: string;
  /** The text that it would replace. */
  parent: string;
  /** `untried`: it did not come to a trial on held-out inputs. */
  outcome: PairedTest["outcome"] | "untried";
  /** Its id in the prompt store, which keeps the edits that had a trial. */
  version: string | null;
  /** On how many held-out inputs it ran, scored more and scored less, and its e-value. */
  trial: { inputs: number; better: number; worse: number; evidence: PairedTest["evidence"] } | null;
}

/** Keeps a run's edits in the prompt store, and decides when they come into force. */
export class EditLog {
  /** What an earlier run put in force. It stays so until this run reaches it or does as well. */
  earlier: Prompts | undefined;

  constructor(
    private readonly stored: GraphPrompts,
    declared: Prompts,
    private readonly edits: readonly Edit[],
  ) {
    const inForce = stored.inForce();
    if (!isDeepStrictEqual(inForce, { ...declared })) this.earlier = inForce;
  }

  /** Stores the edits that had a trial, puts the confirmed ones in force, and lists them all. */
  save(confirmed: Prompts): GraphEdit[] {
    if (isDeepStrictEqual(this.earlier, confirmed)) this.earlier = undefined;
    const now = new Date().toISOString();
    const listed = this.edits.flatMap((edit) => this.#saveEdit(edit, now));
    const versions = listed.flatMap(({ name, prompt, outcome, version }) =>
      outcome === "promoted" && prompt === confirmed[name] ? [[name, version!] as const] : [],
    );
    if (versions.length > 0 && !this.earlier) this.stored.enforce(new Map(versions), now);
    // An edit that waited for a second one is listed once, under the trial that they shared.
    const wasTried = ({ name, prompt }: GraphEdit) =>
      listed.some((other) => other.trial && other.name === name && other.prompt === prompt);
    return listed.filter((edit) => edit.trial ?? !wasTried(edit));
  }

  #saveEdit({ prompts, parent, trial }: Edit, now: string): GraphEdit[] {
    return Object.entries(prompts).map(([name, prompt]) => {
      const texts = { name, prompt, parent: parent[name]! };
      if (!trial) return { ...texts, outcome: "untried", version: null, trial: null };
      const { outcome, gains, evidence } = trial;
      const version = this.stored.save(texts, recordOf(trial, now));
      return { ...texts, outcome, version, trial: { ...tally(gains), evidence } };
    });
  }
}

function recordOf({ outcome, gains, evidence }: PairedTest, now: string): Trial {
  const effect = { measure: "score" as const, value: mean(gains) || 0, low: null, high: null };
  const decisions = gains.length;
  return {
    stage: "shadow",
    from: now,
    to: now,
    decisions,
    outcome,
    effect,
    sharpe: null,
    evidence,
  };
}
