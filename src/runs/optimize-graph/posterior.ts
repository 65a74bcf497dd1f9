import { sum } from "../../tools/math/statistics.js";

/** One account of what a prompt has to do with the failures. */
interface Hypothesis {
  readonly prior: number;
  /** The share of failures that it alone causes. */
  readonly causes: number;
  /** The share of its edits that are fixes. The others are mere rewordings. */
  readonly fixes: number;
  /** The chance that a rewording, and that a fix, draws a run's outcome anew. */
  readonly redraws: readonly [rewording: number, fix: number];
}

/** Even a sound prompt slips at times, and any rewording is likely to mend such a failure. */
const SOUND: Hypothesis[] = [
  { prior: 0.7, redraws: 0.03 },
  { prior: 0.15, redraws: 0.3 },
  { prior: 0.15, redraws: 0.9 },
].map(({ prior, redraws }) => ({ prior, causes: 0.04, fixes: 0, redraws: [redraws, 0] }));

/** A faulty one causes some failures or most, and either always on the same inputs or at random. */
const FAULTY: Hypothesis[] = [0.3, 0.85].flatMap((causes) => [
  { prior: 0.2, causes, fixes: 0.4, redraws: [0.03, 0.03] },
  { prior: 0.075, causes, fixes: 0.4, redraws: [0.3, 0.3] },
  { prior: 0.175, causes, fixes: 0.4, redraws: [0.9, 0.1] },
  { prior: 0.05, causes, fixes: 0.4, redraws: [0.9, 0.6] },
]);

/** How often a failure is mended once its cause is gone. */
const MENDS = 0.92;
/** How often a rewording, and a fix, breaks a success for a reason other than chance. */
const HARMS = [0.06, 0.01] as const;

/** One edit on one input. Its result is a change if it mends a failure, or breaks a success. */
export interface Experiment {
  readonly edit: unknown;
  readonly input: unknown;
  readonly failed: boolean;
  /** The chance that an edit of any prompt at all mends this failure. */
  readonly luck: number;
}

interface Belief extends Hypothesis {
  weight: number;
  /** The chance that each edit is a fix, and that the prompt causes each failure. */
  readonly chances: Map<unknown, number>;
}

/**
 * What the results of one prompt's edits say about it and about them. Under each hypothesis, the
 * chances of edits and of failures are updated as if independent (assumed density filtering).
 * It only steers the search: nothing is promoted on its word.
 */
export class Posterior {
  readonly #beliefs = [...SOUND, ...FAULTY].map(
    (each): Belief => ({ ...each, weight: each.prior, chances: new Map() }),
  );

  constructor(private readonly failureRate: number) {}

  observe(experiment: Experiment, changed: boolean): void {
    const likelihood = (ofChange: number) => (changed ? ofChange : 1 - ofChange);
    for (const belief of this.#beliefs) {
      const { fix, cause, ifFix, ifCause, overall } = this.#predict(belief, experiment);
      belief.weight *= likelihood(overall);
      belief.chances.set(experiment.edit, (fix * likelihood(ifFix)) / likelihood(overall));
      if (!experiment.failed) continue;
      belief.chances.set(experiment.input, (cause * likelihood(ifCause)) / likelihood(overall));
    }
    // Long runs of results would otherwise take every weight to zero.
    const total = sum(this.#beliefs.map(({ weight }) => weight));
    for (const belief of this.#beliefs) belief.weight /= total;
  }

  /** How much likelier the results are if the prompt is faulty than if it is sound. */
  get likelihoodRatio(): number {
    const weights = this.#beliefs.map(({ weight }) => weight);
    return sum(weights.slice(SOUND.length)) / sum(weights.slice(0, SOUND.length));
  }

  /**
   * The chance that the edit is a fix, and how far the experiment is expected to move that chance.
   * `odds` are those that the prompt is faulty, before its own results.
   */
  forecast(experiment: Experiment, odds: number): { fix: number; shift: number } {
    let [total, fix, change, both] = [0, 0, 0, 0];
    for (const belief of this.#beliefs) {
      const weight = belief.weight * (belief.fixes > 0 ? odds : 1);
      const predicted = this.#predict(belief, experiment);
      total += weight;
      fix += weight * predicted.fix;
      change += weight * predicted.overall;
      both += weight * predicted.fix * predicted.ifFix;
    }
    return { fix: fix / total, shift: (2 * Math.abs(both - (fix * change) / total)) / total };
  }

  /** The chance of a change: overall, if the edit is a fix, and if the prompt caused the failure. */
  #predict({ chances, causes, fixes, redraws }: Belief, { edit, input, failed, luck }: Experiment) {
    const fix = chances.get(edit) ?? fixes;
    const cause = failed ? (chances.get(input) ?? causes) : 0;
    const byChance = (kind: 0 | 1) =>
      failed
        ? luck + (1 - luck) * redraws[kind] * (1 - this.failureRate)
        : redraws[kind] * this.failureRate + HARMS[kind];
    const reworded = fixes > 0 ? byChance(0) : MENDS;
    const ifFix = cause * MENDS + (1 - cause) * byChance(1);
    const ifRewording = cause * reworded + (1 - cause) * byChance(0);
    const ifCause = fix * MENDS + (1 - fix) * reworded;
    return { fix, cause, ifFix, ifCause, overall: fix * ifFix + (1 - fix) * ifRewording };
  }
}
