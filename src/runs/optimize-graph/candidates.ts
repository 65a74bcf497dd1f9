import { isDeepStrictEqual } from "node:util";
import { sum } from "../../tools/math/statistics.js";
import type { Evaluation } from "./evaluator.js";
import type { Edit } from "./held-out-trials.js";
import type { Prompts } from "./options.js";
import type { Posterior } from "./posterior.js";
import { nameOf, type Screen } from "./screen.js";

/** The prior weight of no prompt being at fault, where the prompts' own sum to 1. */
const NO_FAULT = 0.1;
/** How far the suspicion of other prompts clears this one. It is under 1, since two may be at fault. */
const RIVALRY = 0.7;
/** What is left of a prompt's suspicion when an edit of it has been found wanting in a trial. */
const AFTER_A_TRIAL = 0.5;
/** What is left of the hope for a new edit when the reflector has had nothing new. */
const AFTER_A_BLANK = 0.4;
/** An edit is dropped when its chance of being a fix is under this share of a new edit's. */
const HOPELESS = 0.3;
/** The share of a further input's cost that one edit is charged, since all will use it. */
const SHARED = 0.3;
/** Costs count for less than in full, since a cheap step is often followed by dear ones. */
const COST_POWER = 0.7;

/** An edit, or one that is yet to be written, with the run that would tell most about it. */
export interface Candidate {
  readonly name: string;
  readonly edit: Edit | undefined;
  /** The chance that it is a fix. */
  readonly fix: number;
  /** Missing where that is a training input that has not run yet. */
  readonly run: Evaluation | undefined;
  /** What the run would tell, for its cost. It is 0 if no input is left. */
  readonly worth: number;
}

/** The edits of one search, and which of them is most worth the next model calls. */
export class Candidates {
  readonly #edits: Edit[] = [];
  readonly #closed = new Set<Edit>();
  readonly #blanks: string[] = [];

  constructor(private readonly screen: Screen) {}

  /** An earlier search's edit may come again: it may have failed only for a fault elsewhere. */
  isNew(prompts: Prompts): boolean {
    return !this.#edits.some((edit) => isDeepStrictEqual(edit.prompts, prompts));
  }

  add(edit: Edit): void {
    this.#edits.push(edit);
  }

  /** It has gone on to a trial. */
  close(edit: Edit): void {
    this.#closed.add(edit);
  }

  noteBlank(name: string): void {
    this.#blanks.push(name);
  }

  /** Every open edit and a new one of each prompt, the most worthwhile first. */
  ranked(): Candidate[] {
    const { screen } = this;
    const suspects = [...screen.sample.suspicions()].map(([name, suspicion]) => {
      const trials = [...this.#closed].filter((edit) => nameOf(edit) === name).length;
      const prior = suspicion * AFTER_A_TRIAL ** trials;
      const posterior = screen.posterior(name);
      return { name, posterior, prior, weight: prior * posterior.likelihoodRatio };
    });
    const costs = screen.costs();
    const candidates = suspects.flatMap(({ name, posterior, prior }) => {
      const others = sum(suspects.flatMap((other) => (other.name === name ? [] : other.weight)));
      const odds = prior / (RIVALRY * Math.min(1, others) + NO_FAULT);
      return this.#candidatesOf(name, posterior, odds, costs.get(name)!);
    });
    return candidates.sort((a, b) => b.worth - a.worth);
  }

  #candidatesOf(name: string, posterior: Posterior, odds: number, cost: number): Candidate[] {
    const { screen } = this;
    const { sample } = screen;
    const { failures, failureRate } = sample;
    const inputs = sample.runsWith(name).map((run) => {
      return { input: run, failed: failures.includes(run), luck: screen.luck(name, run) };
    });
    const onFresh = (edit: Edit | undefined, failed: boolean) =>
      posterior.forecast({ edit, input: null, failed, luck: 0 }, odds);
    const hope = AFTER_A_BLANK ** this.#blanks.filter((each) => each === name).length;
    const floor = HOPELESS * hope * onFresh(undefined, true).fix;
    const open = this.#edits.filter((edit) => nameOf(edit) === name && !this.#closed.has(edit));

    return [undefined, ...open].flatMap((edit) => {
      const { fix, shift } = onFresh(edit, true);
      if (fix < floor) return [];
      // A likely fix comes first, though less is left to learn about it: it may end the search.
      const worthOf = (learned: number, calls: number) =>
        learned / (1 - fix + Number.EPSILON) / (cost + calls) ** COST_POWER;
      let best: Candidate = { name, edit, fix, run: undefined, worth: 0 };
      if (edit && sample.canGrow) {
        const learned = failureRate * shift + (1 - failureRate) * onFresh(edit, false).shift;
        best = { ...best, worth: worthOf(learned, SHARED * sample.callsPerRun()) };
      }
      for (const each of inputs.filter(({ input }) => !screen.hasRun(edit, input))) {
        const learned = posterior.forecast({ edit, ...each }, odds).shift;
        const worth = edit ? worthOf(learned, 0) : worthOf(hope * learned, 1);
        if (worth > best.worth) best = { ...best, run: each.input, worth };
      }
      return best;
    });
  }
}
