import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { z } from "zod";
import type { MaybePromise } from "../../maybe-promise.js";
import type { Usage } from "../../models/limits/usage-meter.js";
import { callback, opaque } from "../../parse-options.js";
import { DEFAULT_GRAPH_NAME } from "../../prompts/store/graph-prompts.js";
import { type ModelCallOptions, modelCallOptions } from "../graph/models/model-calls.js";
import type { GraphConfig } from "../graph/runner/graph-runner.js";
import type { GraphScore } from "../graph/score.js";
import type { GraphReflector } from "./reflector.js";

export type Prompts<Name extends string = string> = Readonly<Record<Name, string>>;

/** The prompts whose text differs from the parent's. */
export const changesTo = (parent: Prompts, edited: Prompts): Prompts =>
  Object.fromEntries(Object.entries(edited).filter(([name, text]) => text !== parent[name]));

export interface OptimizeGraphOptions<Input, Output, Name extends string = string>
  extends Omit<ModelCallOptions, "dryRun" | "modelParams" | "flex"> {
  /** The prompts as they stand. A node reads `config.configurable.prompts[name]`. */
  prompts: Prompts<Name>;
  /** The training inputs, from whose failures edits are written. */
  inputs: readonly Input[];
  /** Held-out inputs, which the reflector never sees. Default: half of `inputs`. */
  validation?: readonly Input[] | undefined;
  /** `index` counts through `inputs` and then `validation`. */
  score(output: Output, input: Input, index: number): MaybePromise<GraphScore>;
  reflector: Pick<BaseChatModel, "invoke"> | GraphReflector<Input, Output, Name>;
  /** Passed to every `invoke`, for `context`, `recursionLimit` and the like. */
  config?: GraphConfig | ((input: Input, index: number) => GraphConfig) | undefined;
  /** Names the graph in the prompt store. Default "graph". */
  name?: string | undefined;
  /** The search ends after this many rounds with no edit kept. Default 6, or 12 while scores are low. */
  patience?: number | undefined;
  /** The chance allowed, from one promotion to the next, of promoting an edit with no real gain. Default 0.1. */
  errorRate?: number | undefined;
  onProgress?: ((progress: { edits: number; promoted: number; usage: Usage }) => void) | undefined;
}

export const optimizeGraphOptions = modelCallOptions
  .omit({ dryRun: true, modelParams: true, flex: true })
  .extend({
    prompts: z
      .record(z.string(), z.string())
      .refine((prompts) => Object.keys(prompts).length > 0, "must hold at least one prompt"),
    inputs: z.array(z.unknown()).min(1, "must list at least one input for the graph"),
    validation: z.array(z.unknown()).optional(),
    score: callback().unwrap(),
    reflector: z.custom(
      (value) => typeof value === "function" || typeof Object(value).invoke === "function",
      "expected a chat model, or a function from { name, prompt, cases } to the next prompt",
    ),
    config: opaque(),
    name: z.string().min(1).default(DEFAULT_GRAPH_NAME),
    patience: z.int().min(1).max(1_000).optional(),
    errorRate: z.number().gt(0).max(0.5).default(0.1),
    onProgress: callback(),
  });
