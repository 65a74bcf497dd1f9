import { InputError, messageOf, TradegraphError } from "../../errors.js";
import type { MaybePromise } from "../../maybe-promise.js";
import { GRAPH_REFLECTOR_PROMPT } from "../../prompts/texts/graph-reflector-prompt.js";
import type { GraphRunner } from "../graph/runner/graph-runner.js";
import { briefOf, promptIn, said } from "./brief.js";
import type { Evaluation } from "./evaluator.js";
import type { OptimizeGraphOptions } from "./options.js";
import type { TrainingSample } from "./training-sample.js";

/** One training input, and how the graph fared on it. */
export interface GraphCase<Input = unknown, Output = unknown> {
  readonly input: Input;
  /** Missing where the graph threw. */
  readonly output: Output | undefined;
  readonly score: number;
  readonly success: boolean;
  /** The score's own words, or the error that was thrown. */
  readonly feedback: string | undefined;
  /** Each use of the prompt: the model's other messages and its reply, or else the node's state and update. */
  readonly steps: readonly { node: string; read: unknown; answered: unknown }[];
}

export interface Reflection<Input = unknown, Output = unknown, Name extends string = string> {
  readonly name: Name;
  readonly prompt: string;
  /** Failures first. */
  readonly cases: readonly GraphCase<Input, Output>[];
  /** Earlier edits of this prompt that did not help. */
  readonly rejected: readonly string[];
}

/** Gives the whole next prompt. Nothing, or the same text, leaves it as it is. */
export type GraphReflector<Input = unknown, Output = unknown, Name extends string = string> = (
  reflection: Reflection<Input, Output, Name>,
) => MaybePromise<string | null | undefined>;

/** A template's placeholders and escaped braces, which no message holds as they are written. */
const BRACES = /\{[^{}]*\}|[{}]/;

export function caseOf(name: string, run: Evaluation, sample: TrainingSample, score: number) {
  const { example, output, feedback } = run;
  const steps = stepsOf(sample.prompts[name]!, run.readers.get(name)!, run.trace);
  return { input: example.input, output, score, success: !sample.hasFailed(run), feedback, steps };
}

/** One node may use several prompts, and another may only hand one on, so calls are known by its text. */
function stepsOf(prompt: string, readers: ReadonlySet<string>, trace: Evaluation["trace"]) {
  const pieces = prompt.split(BRACES).map((piece) => piece.trim());
  const calls = trace.filter((event) => event.kind === "model");
  const holding = calls.filter(({ messages }) =>
    messages.some(({ text }) => pieces.every((piece) => text.includes(piece))),
  );
  const isReader = ({ node }: { node: string }) => readers.has(node);
  const own = [holding.filter(isReader), prompt.trim() ? holding : [], calls.filter(isReader)].find(
    ({ length }) => length > 0,
  );
  return (
    own?.map(({ node, messages, reply }) => {
      const read = messages.filter(({ text }) => text !== prompt).map(said);
      return { node, read, answered: said(reply) };
    }) ??
    trace
      .filter((event) => event.kind === "node")
      .filter(isReader)
      .map(({ node, state, update }) => ({ node, read: state, answered: update }))
  );
}

/** The reflector's text. It is empty where it has none, and null where its reply was cut off. */
export async function reflect(
  runner: GraphRunner,
  reflector: OptimizeGraphOptions<unknown, unknown>["reflector"],
  reflection: Reflection,
  attempt: number,
): Promise<string | null> {
  const { name } = reflection;
  const ask = async () => {
    if (typeof reflector === "function") return (await reflector(reflection)) ?? "";
    const reply = await reflector.invoke([
      ["system", GRAPH_REFLECTOR_PROMPT],
      ["human", briefOf(reflection)],
    ]);
    return promptIn(reply);
  };
  const result = await runner.call("(reflector)", ask, { replicate: attempt });
  if (!result.ok) {
    const message = `The reflector failed on the prompt "${name}": ${messageOf(result.error)}`;
    throw new TradegraphError(message, { cause: result.error });
  }
  const text = result.output;
  if (text !== null && typeof text !== "string") {
    throw new InputError(`The reflector must return the next prompt for "${name}" as a string.`);
  }
  return text;
}
