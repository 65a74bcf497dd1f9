import { InputError, TradegraphError } from "../../errors.js";
import type { Evaluation } from "./evaluator.js";
import type { TrainingSample } from "./training-sample.js";

/** A router may send the first few inputs past every prompt. */
const MAX_RUNS = 8;

/** Runs one input, or a few if that one shows nothing, so that a fault of set-up costs little. */
export async function probe(sample: TrainingSample): Promise<void> {
  const names = Object.keys(sample.prompts);
  const gotFar = ({ score, trace }: Evaluation) =>
    score !== null || trace.some(({ kind }) => kind === "model");
  for (let runs = 1; runs <= MAX_RUNS; runs++) {
    await sample.grow(runs);
    if (sample.runs.some((run) => gotFar(run) && run.readers.size > 0)) return;
  }
  if (!sample.runs.some(gotFar)) {
    const { example, feedback } = sample.runs[0]!;
    throw new TradegraphError(`The graph failed on input ${example.index}. ${feedback}`);
  }
  throw new InputError(
    `No node read any of the prompts ${names.join(", ")}. A node must read config.configurable.prompts[name], and an agent must have promptMiddleware(name).`,
  );
}
