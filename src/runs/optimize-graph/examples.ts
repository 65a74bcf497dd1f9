import { InputError } from "../../errors.js";
import type { GraphConfig } from "../graph/runner/graph-runner.js";
import { stateKey } from "../graph/runner/state-key.js";
import type { OptimizeGraphOptions } from "./options.js";
import { fewestToPromote } from "./paired-test.js";

export interface Example {
  readonly input: unknown;
  readonly index: number;
  readonly config: GraphConfig | undefined;
  readonly key: string;
}

export interface Split {
  readonly training: readonly Example[];
  readonly heldOut: readonly Example[];
  /** Training inputs that the search never runs, so that a trial may go on with them. */
  readonly spare: readonly Example[];
  readonly repeated: number;
}

/** The search takes this many training inputs, or half of them if that is more. */
const SEARCHED = 50;

/** The distinct inputs, in an order that follows from their content and not from the user's list. */
export function splitExamples(
  { inputs, validation, config }: OptimizeGraphOptions<unknown, unknown>,
  errorRate: number,
): Split {
  const all = [...inputs, ...(validation ?? [])].map((input, index): Example => {
    const own = typeof config === "function" ? config(input, index) : undefined;
    const { key } = stateKey([input, own]);
    return { input, index, key, config: typeof config === "function" ? own : config };
  });
  // An input that comes twice would be counted as evidence twice. The held-out copy stays.
  const distinct = [...new Map(all.map((example) => [example.key, example])).values()];
  distinct.sort((a, b) => (a.key < b.key ? -1 : 1));
  const isHeldOut = ({ index }: Example, at: number) =>
    validation ? index >= inputs.length : at % 2 === 0;
  const heldOut = distinct.filter(isHeldOut);
  const training = distinct.filter((example, at) => !isHeldOut(example, at));

  const fewest = fewestToPromote(errorRate);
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
  const spare = training.splice(Math.max(SEARCHED, Math.ceil(training.length / 2)));
  return { training, heldOut, spare, repeated: all.length - distinct.length };
}
