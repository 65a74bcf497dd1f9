import { z } from "zod";
import type { MaybePromise } from "../../maybe-promise.js";
import type { ModelChoice } from "../../models/model-choice.js";
import { callback, opaque } from "../../parse-options.js";
import type { ProposedEdit } from "../../prompts/optimizer/loop.js";
import type { Reflector } from "../../prompts/optimizer/reflector.js";
import { lengthSetting, optimizerSettings } from "../../prompts/optimizer/settings.js";
import { type PolicyName, policyNames } from "../../policy.js";
import type { Coalition } from "../../shapley/index.js";
import { type AttributeOptions, attributeOptions } from "../attribute.js";

export const settingsSchema = optimizerSettings.safeExtend({
  /** Trading days from one cycle to the next. */
  cycleDays: lengthSetting(1, 5),
  /** Scores every call over this many decisions, in place of each agent's own `horizon`. */
  horizon: z.int().min(1).max(100_000).optional(),
});

export interface Proposal extends ProposedEdit {
  /** The account's name, or how many accounts it is for. */
  readonly account: string;
}

export interface OptimizeOptions
  extends Omit<AttributeOptions, "cheaperModel" | "effect">,
    z.input<typeof settingsSchema> {
  /** `"paper"` is CG-OPO as published. The default tries each edit before it adopts it. */
  policy?: PolicyName;
  /** Learns separate prompts for each symbol's account, as the paper's policy always does. */
  perSymbol?: boolean;
  /**
   * Whether each account gets its `attribution`, which plays the coalitions. By default it does
   * where that costs no call, or `callsPerDay` is given. The paper's policy always plays them.
   */
  attribution?: boolean;
  /** Writes the lessons of agents that ask a model. Default: the agent's own model. */
  reflectorModel?: ModelChoice;
  /** Your own way to write lessons, for every agent. It must depend on its input alone. */
  reflector?: Reflector;
  /** Is asked before an edit comes into force. Its answer is stored, and not asked for again. */
  approve?: (proposal: Proposal) => MaybePromise<boolean>;
}

export const optimizeOptions = attributeOptions.omit({ cheaperModel: true, effect: true }).extend({
  ...settingsSchema.shape,
  policy: z.enum(policyNames).optional(),
  perSymbol: z.boolean().optional(),
  attribution: z.boolean().optional(),
  reflectorModel: opaque(),
  reflector: callback(),
  approve: callback(),
});

/** What every account of one run is optimised by. */
export interface Method {
  readonly policy: PolicyName;
  readonly settings: z.output<typeof settingsSchema>;
  /** Empty where none is played. */
  readonly coalitions: readonly Coalition[];
  /**
   * Whether the coalitions are played after the loop, an account at a time, and so can be played
   * elsewhere. Only the paper's loop reads them.
   */
  readonly isDeferred: boolean;
  readonly options: OptimizeOptions;
}
