import { AIMessage, AIMessageChunk } from "@langchain/core/messages";
import type { ChatGeneration, LLMResult } from "@langchain/core/outputs";
import {
  type Model,
  type ModelResponse,
  type PipelineContext,
  replied,
} from "../../../models/pipeline.js";
import type { Invoke } from "../../../models/providers/endpoint.js";
import { transport } from "../../../models/providers/transport.js";

/** Makes the node's own call. It travels in the request's `config.configurable`, with the tools' names. */
export type Send = (signal: AbortSignal | undefined) => Promise<LLMResult>;

const FIELDS =
  "id name content tool_calls invalid_tool_calls additional_kwargs response_metadata usage_metadata".split(
    " ",
  );
const OF_THE_QUESTION = new Set(["invalid", "refusal", "too-long", "format", "rejected"]);

/** The teams' transport, for its time-out, tokens and diagnoses, but keeping the whole reply. */
export function graphTransport(context: PipelineContext): Model {
  const { endpoint } = context;
  return async (request) => {
    const { send, tools } = request.config.configurable as { send: Send; tools: string[] };
    let generations: ChatGeneration[] | undefined;
    let thrown: { error: unknown } | undefined;
    const invoke: Invoke = async (_, { signal }) => {
      try {
        generations = (await send(signal)).generations[0] as ChatGeneration[];
        return generations[0]!.message as AIMessage;
      } catch (error) {
        thrown = { error };
        throw error;
      }
    };
    const connect = async () => invoke;
    const response = await transport({ ...context, endpoint: { ...endpoint, connect } })(request);
    const { failure, ...reply } = response;
    if (generations && replied(response)) {
      const json = JSON.parse(
        JSON.stringify({ generations: generations.map(stored), tools }),
        (_, value) => (typeof value === "string" ? endpoint.redact.reply(value) : value),
      );
      return { ...reply, toolCalls: undefined, json };
    }
    const isOwn =
      OF_THE_QUESTION.has(failure!.kind) || (failure!.kind === "silence" && isBug(thrown?.error));
    // As a refusal it is neither sent again nor taken for an outage, and the node gets the error.
    return thrown && isOwn
      ? { ...response, ...thrown, failure: { ...failure!, kind: "refusal" } }
      : response;
  };
}

/** The model's own code tripped on the question, or on a reply that it parses itself. */
function isBug(error: unknown): boolean {
  // Where fetch throws one of these, it has a cause.
  if (error instanceof TypeError) return !error.cause && !error.message.includes("fetch");
  const { name, message } = Object(error);
  return /SyntaxError|ZodError|Could not parse response content/.test(`${name} ${message}`);
}

function stored({ message }: ChatGeneration) {
  const fields = Object.fromEntries(FIELDS.map((field) => [field, Reflect.get(message, field)]));
  return { chunk: AIMessageChunk.isInstance(message), fields };
}

/** A new copy each time, since agents change the reply that they get. None for a dry run's. */
export function replyIn({ json }: ModelResponse, tools: string[]): ChatGeneration[] | undefined {
  const { generations, tools: offered } = Object(json);
  if (!generations) return undefined;
  // A numbered tool had another name when the answer was stored.
  const copy: ReturnType<typeof stored>[] = JSON.parse(JSON.stringify(generations), (key, value) =>
    key === "name" ? (tools[offered.indexOf(value)] ?? value) : value,
  );
  return copy.map(({ chunk, fields }) => {
    const message = chunk ? new AIMessageChunk(fields) : new AIMessage(fields);
    return { text: message.text, message };
  });
}
