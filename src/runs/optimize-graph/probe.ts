import { distance } from "fastest-levenshtein";
import { InputError, TradegraphError } from "../../errors.js";
import { nodesOf, type Pregel } from "../graph/runner/langgraph-internals.js";
import type { Evaluation } from "./evaluator.js";
import type { PromptReads } from "./prompt-memo.js";
import type { TrainingSample } from "./training-sample.js";

/** The first few inputs may all go past every prompt. */
const FEW = 8;
/** One name is taken for a misspelling of another if at most this share of its letters differ. */
const MAX_MISSPELT = 0.4;

/** Runs one input, or a few if that one shows nothing, so that a fault of set-up costs little. */
export async function probe(
  sample: TrainingSample,
  reads: PromptReads,
  graph: Pregel,
): Promise<void> {
  const names = Object.keys(sample.prompts);
  const gotFar = ({ score, trace }: Evaluation) =>
    score !== null || trace.some(({ kind }) => kind === "model");
  const hasRead = () => sample.runs.some((run) => gotFar(run) && run.readers.size > 0);
  const hasRun = (node: string) =>
    sample.runs.some(({ trace }) => trace.some((event) => "node" in event && event.node === node));
  // The prompts may be those of a branch that a router seldom takes.
  const hasBranchLeft = () =>
    graph.builder &&
    sample.runs.some(({ score }) => score !== null) &&
    !nodesOf(graph).every(([node]) => hasRun(node));
  // A misspelling is in doubt until more have run: a node may fall back on a text of its own.
  while (sample.canGrow && (sample.runs.length < FEW || hasBranchLeft())) {
    await sample.grow(sample.runs.length + 1);
    if (hasRead() && !misspelling(reads)) return;
  }
  const misspelt = misspelling(reads);
  if (misspelt) throw new InputError(misspelt);
  if (!sample.runs.some(gotFar)) {
    const { example, feedback } = sample.runs[0]!;
    throw new TradegraphError(`The graph failed on input ${example.index}. ${feedback}`);
  }
  throw new InputError(
    `No node read any of the prompts ${names.join(", ")} on ${sample.runs.length} inputs. A node must read config.configurable.prompts[name], and an agent must have promptMiddleware(name).`,
  );
}

function misspelling({ missing, unread }: PromptReads): string | undefined {
  for (const [asked, node] of missing) {
    const meant = unread.find(
      (name) => distance(name.toLowerCase(), asked.toLowerCase()) <= MAX_MISSPELT * name.length,
    );
    if (meant) {
      return `The node "${node}" reads a prompt "${asked}", which is not in \`prompts\`, and no node read "${meant}". Spell the two alike, or add "${asked}" to \`prompts\`.`;
    }
  }
  return undefined;
}
