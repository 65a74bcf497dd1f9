import { InputError } from "../../errors.js";
import type { GraphConfig } from "../graph/runner/graph-runner.js";
import { stateKey } from "../graph/runner/state-key.js";
import type { OptimizeGraphOptions } from "./options.js";
import { evidenceNeeded, fewestToPromote } from "./paired-test.js";

export interface Example {
  readonly input: unknown;
  readonly index: number;
  readonly config: GraphConfig | undefined;
  readonly key: string;
}

export interface Split {
  readonly training: TrainingInputs;
  readonly heldOut: readonly Example[];
  readonly repeated: number;
}

/** The search takes this many training inputs, or half of them if that is more. */
const SEARCHED = 50;

/** The training inputs, which the search takes in order. */
export class TrainingInputs {
  /** How many the search may take. */
  readonly length: number;
  #taken = 0;

  constructor(private readonly examples: readonly Example[]) {
    this.length = Math.min(examples.length, Math.max(SEARCHED, Math.ceil(examples.length / 2)));
  }

  take(from: number, to: number): Example[] {
    this.#taken = Math.max(this.#taken, to);
    return this.examples.slice(from, to);
  }

  /** No edit so far was written from these or chosen on them, so a trial may go on with them. */
  get spare(): Example[] {
    return this.examples.slice(this.#taken);
  }
}

/** What a node may take its question from. Tracing and a thread's id, which is often random, are not. */
function partOfInput({ context, store, configurable }: GraphConfig): unknown[] {
  const { thread_id: _random, ...fields } = Object(configurable);
  return [context, store, fields];
}

/** The distinct inputs, in an order that follows from their content and not from the user's list. */
export function splitExamples(
  { inputs, validation, config }: OptimizeGraphOptions<unknown, unknown>,
  errorRate: number,
): Split {
  const all = [...inputs, ...(validation ?? [])].map((input, index): Example => {
    const own = typeof config === "function" ? config(input, index) : undefined;
    const { key } = stateKey([input, own && partOfInput(own)]);
    return { input, index, key, config: typeof config === "function" ? own : config };
  });
  // An input that comes twice would be counted as evidence twice. The held-out copy stays.
  const distinct = [...new Map(all.map((example) => [example.key, example])).values()];
  distinct.sort((a, b) => (a.key < b.key ? -1 : 1));
  const isHeldOut = ({ index }: Example, at: number) =>
    validation ? index >= inputs.length : at % 2 === 0;
  const heldOut = distinct.filter(isHeldOut);
  const training = distinct.filter((example, at) => !isHeldOut(example, at));

  const fewest = fewestToPromote(evidenceNeeded(1, errorRate));
  if (heldOut.length < fewest) {
    throw new InputError(
      `No edit can be confirmed on fewer than ${fewest} distinct held-out inputs, and there are ${heldOut.length}. ` +
        `Give more ${validation ? "in `validation`" : "`inputs`, half of which are held out"}: 100 is a good start.`,
    );
  }
  if (training.length === 0) {
    throw new InputError(
      "Every one of `inputs` is also in `validation`, so none is left to learn from. Give each list its own inputs.",
    );
  }
  const repeated = all.length - distinct.length;
  return { training: new TrainingInputs(training), heldOut, repeated };
}
