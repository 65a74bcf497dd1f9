import type { CompiledGraph } from "../runs/graph/runner/langgraph-internals.js";
import {
  type GraphOptimization,
  optimizeGraph as optimize,
} from "../runs/optimize-graph/optimize-graph.js";
import type { OptimizeGraphOptions } from "../runs/optimize-graph/options.js";

export type { GraphScore } from "../runs/graph/score.js";
export type { GraphCase, GraphReflector, Reflection } from "../runs/optimize-graph/reflector.js";
export type { GraphEdit } from "../runs/optimize-graph/edit-log.js";
export { openStore } from "../store/open-store.js";
export { promptMiddleware } from "./prompt-middleware.js";
export { PromptStoreCheckpointer } from "./store/prompt-store-checkpointer.js";
export type { GraphOptimization, OptimizeGraphOptions };

/** Improves a graph's prompts from its failures, and keeps only what held-out inputs confirm. */
export const optimizeGraph = optimize as <
  Accepted,
  Input extends Accepted,
  Output,
  Name extends string,
>(
  graph: CompiledGraph<Accepted, Output>,
  options: OptimizeGraphOptions<Input, NoInfer<Output>, Name>,
) => Promise<GraphOptimization<Name>>;
