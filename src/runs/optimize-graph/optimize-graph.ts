import { BudgetError } from "../../errors.js";
import type { Usage } from "../../models/limits/usage-meter.js";
import { parseOptions } from "../../parse-options.js";
import { GraphPrompts } from "../../prompts/store/graph-prompts.js";
import { PromptStore } from "../../prompts/store/prompt-store.js";
import { borrowStore } from "../../store/borrow-store.js";
import { GraphRunner } from "../graph/runner/graph-runner.js";
import type { CompiledGraph } from "../graph/runner/langgraph-internals.js";
import { EditLog, type GraphEdit } from "./edit-log.js";
import { EditWriter } from "./edit-writer.js";
import { Evaluator } from "./evaluator.js";
import { splitExamples } from "./examples.js";
import { type HeldOutGain, heldOutGain, measure } from "./held-out-gain.js";
import { HeldOutTrials } from "./held-out-trials.js";
import { noticesOf } from "./notices.js";
import { changesTo, type OptimizeGraphOptions, optimizeGraphOptions } from "./options.js";
import { probe } from "./probe.js";
import { reflect } from "./reflector.js";
import { Search } from "./search.js";

export interface GraphOptimization<Name extends string = string> {
  /** Every prompt: the confirmed edits, and the others as they were given. */
  prompts: Record<Name, string>;
  /** The rise in the mean held-out score, with a 90% interval. It is 0 if nothing changed. */
  gain: HeldOutGain;
  changed: Name[];
  /** The mean scores that `gain` rests on. Null if no edit came to a trial. */
  heldOut: { inputs: number; before: number; after: number } | null;
  /** Every edit that was written, in order. */
  edits: GraphEdit<Name>[];
  /** `unconfirmed`: the held-out inputs did not confirm an edit that left nothing more to try. */
  stopped: "budget" | "patience" | "no failures" | "unconfirmed";
  usage: Usage;
  notices: string[];
}

/** After this many rounds with no promotion the gain is measured, before the budget can end. */
const ROUNDS_BEFORE_MEASURING = 2;
/** While the mean score falls short by more than this, the search is twice as patient. */
const MUCH_TO_GAIN = 0.25;

/** Improves a graph's prompts from its failures, and keeps only what held-out inputs confirm. */
export async function optimizeGraph(
  graph: CompiledGraph,
  options: OptimizeGraphOptions<unknown, unknown>,
): Promise<GraphOptimization> {
  const { name, patience, errorRate } = parseOptions(
    "optimizeGraph",
    optimizeGraphOptions,
    options,
  );
  const declared = options.prompts;
  const split = splitExamples(options, errorRate);
  const { training, heldOut, repeated } = split;
  const { store, release } = borrowStore(options.store);
  try {
    const onUsage = () => {
      const promoted = edits.filter(({ trial }) => trial?.outcome === "promoted").length;
      options.onProgress?.({ edits: edits.length, promoted, usage: runner.models.usage() });
    };
    // With no store given, the runner keeps the answers of a nameless model off the disk.
    const settings = { ...options, store: options.store && store, onUsage };
    const runner: GraphRunner = new GraphRunner(graph, settings);
    const evaluator = new Evaluator(runner, options);
    const stored = new GraphPrompts(new PromptStore(store), declared, name);
    const writer = new EditWriter(
      evaluator,
      (reflection, attempt) => reflect(runner, options.reflector, reflection, attempt),
      (prompt, text) => stored.isWithdrawn(prompt, text),
    );
    const { edits } = writer;
    const log = new EditLog(stored, declared, edits);
    // Saved at once, so that an outage or Ctrl-C loses no promotion.
    const save = (): GraphEdit[] => log.save(trials.confirmed);
    const trials = new HeldOutTrials(evaluator, split, errorRate, declared, save);
    let search = new Search({ evaluator, training, writer, trials }, declared);

    let stopped: GraphOptimization["stopped"];
    try {
      await probe(search.sample, evaluator.reads, runner.pregel);
      const rounds = () => patience ?? (search.sample.shortfall > MUCH_TO_GAIN ? 12 : 6);
      const goesOn = () => search.rounds < rounds() && trials.canPromote;
      while (goesOn()) {
        search = (await search.round()) ?? search;
        const isDue = search.rounds >= ROUNDS_BEFORE_MEASURING || !goesOn();
        if (isDue && trials.confirmed !== declared) {
          await measure(evaluator, trials.confirmed, declared, heldOut);
        }
      }
      stopped = endOf(search, trials);
      if (log.earlier && trials.confirmed !== declared) {
        const gain = await measure(evaluator, trials.confirmed, log.earlier, heldOut);
        if (gain >= 0) log.earlier = undefined;
      }
    } catch (error) {
      if (!(error instanceof BudgetError)) throw error;
      stopped = "budget";
    } finally {
      await runner.models.close();
    }

    const prompts = trials.confirmed;
    const { gain, scores, isWhole } = heldOutGain(evaluator, prompts, declared, heldOut);
    const usage = runner.models.usage();
    const facts = { search, evaluator, writer, usage, repeated, isWhole };
    return {
      prompts: { ...prompts },
      gain,
      changed: Object.keys(changesTo(declared, prompts)),
      heldOut: scores,
      edits: save(),
      stopped,
      usage,
      notices: noticesOf({ ...facts, confirmed: prompts, earlier: log.earlier }),
    };
  } finally {
    release();
  }
}

function endOf({ sample, prompts }: Search, trials: HeldOutTrials): GraphOptimization["stopped"] {
  if (sample.failures.length > 0) return trials.canPromote ? "patience" : "unconfirmed";
  return prompts === trials.confirmed ? "no failures" : "unconfirmed";
}
