import { InputError, TradegraphError } from "../../errors.js";
import { nodesOf, type Pregel } from "../graph/runner/langgraph-internals.js";
import type { Evaluation } from "./evaluator.js";
import type { TrainingSample } from "./training-sample.js";

/** The first few inputs may all go past every prompt. */
const FEW = 8;

/** Runs one input, or a few if that one shows nothing, so that a fault of set-up costs little. */
export async function probe(sample: TrainingSample, graph: Pregel): Promise<void> {
  const names = Object.keys(sample.prompts);
  const gotFar = ({ score, trace }: Evaluation) =>
    score !== null || trace.some(({ kind }) => kind === "model");
  const hasRun = (node: string) =>
    sample.runs.some(({ trace }) => trace.some((event) => "node" in event && event.node === node));
  // The prompts may be those of a branch that a router seldom takes.
  const hasBranchLeft = () =>
    graph.builder &&
    sample.runs.some(({ score }) => score !== null) &&
    !nodesOf(graph).every(([node]) => hasRun(node));
  while (sample.canGrow && (sample.runs.length < FEW || hasBranchLeft())) {
    await sample.grow(sample.runs.length + 1);
    if (sample.runs.some((run) => gotFar(run) && run.readers.size > 0)) return;
  }
  if (!sample.runs.some(gotFar)) {
    const { example, feedback } = sample.runs[0]!;
    throw new TradegraphError(`The graph failed on input ${example.index}. ${feedback}`);
  }
  throw new InputError(
    `No node read any of the prompts ${names.join(", ")} on ${sample.runs.length} inputs. A node must read config.configurable.prompts[name], and an agent must have promptMiddleware(name).`,
  );
}
