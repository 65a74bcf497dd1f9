import type { Cycle } from "../../prompts/optimizer/optimizer.js";
import type { PolicyName } from "../../policy.js";
import type { PromptChange, PromptVersion } from "../../prompts/store/prompt-version.js";
import type { Estimate, Verdict } from "../../shapley/index.js";
import type { AccountResult, RunResult } from "../run-result.js";

/** A team with edits against the same team without them, as the mean over accounts. */
export interface Gain {
  readonly return: number;
  readonly returnWithout: number;
  /** The difference of their Sharpe ratios. Its interval resamples whole dates. */
  readonly sharpe: Estimate;
  readonly verdict: Verdict;
}

/** One spell of an edit in force, with its result over that time. */
export interface AdoptedEdit extends Gain {
  readonly version: string;
  readonly agent: string;
  readonly accounts: readonly string[];
  readonly lessons: readonly string[];
  readonly from: string;
  readonly to: string;
  /** At the end of the run. */
  readonly inForce: boolean;
  /** What ran without it: the team with its parent version or, if it is not watched, as declared. */
  readonly against: "parent" | "static";
}

/** One loop. Accounts that are optimised together share it. */
export interface Optimization {
  readonly policy: PolicyName;
  readonly cycles: readonly Cycle[];
  /** Every version that was inherited or written, adopted or not, each after its parent. */
  readonly versions: readonly PromptVersion[];
  /** When each version came into force, in order. */
  readonly changes: readonly PromptChange[];
  readonly adopted: readonly AdoptedEdit[];
  /** The thread under which the store's checkpointer holds this loop. */
  readonly thread: string;
}

/** Its first baseline, "static", is the same team with no lessons. */
export interface OptimizedAccount extends AccountResult {
  readonly optimization: Optimization;
}

/** What a whole run learned, and whether it paid. */
export interface Learned {
  readonly policy: PolicyName;
  /** Whether one loop served all the accounts. */
  readonly pooled: boolean;
  /** How many edits the run wrote, and how many were still in shadow at its end. */
  readonly written: number;
  readonly onTrial: number;
  readonly adopted: readonly AdoptedEdit[];
  /** Over the static team, for the whole run. */
  readonly gain: Gain;
}

export interface OptimizeResult extends RunResult<OptimizedAccount> {
  /** Absent from a dry run. */
  readonly learned?: Learned;
}
