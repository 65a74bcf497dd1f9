import type { AIMessageFields } from "@langchain/core/messages";
import type { RunnableConfig } from "@langchain/core/runnables";
import type { Cache } from "./cache/cache.js";
import type { Budget } from "./limits/budget.js";
import type { RequestQueue } from "./limits/request-queue.js";
import type { UsageMeter } from "./limits/usage-meter.js";
import type { Endpoint } from "./providers/endpoint.js";
import type { OutputMethod } from "./structured-output/output-method.js";
import type { JsonSchema, OutputSchema } from "./structured-output/output-schema.js";

export type Model = (request: ModelRequest) => Promise<ModelResponse>;

/** Wraps one endpoint's model. A failure of one request is returned; one that ends the run is thrown. */
export type Middleware = (next: Model, context: PipelineContext) => Model;

export interface ModelRequest {
  agent: string;
  messages: Message[];
  output: OutputSchema;
  /** How the JSON is asked for. */
  method: OutputMethod;
  tools: ToolDefinition[];
  /** Absent where the final answer is due. */
  runTool?: (call: ToolCall) => Promise<string>;
  priority: number | undefined;
  replicate: number;
  /** The limit on this reply's tokens, where it is below the endpoint's. */
  maxTokens?: number;
  screen: (text: string) => string;
  config: RunnableConfig;
}

/** It holds one of `json`, `toolCalls` and `failure`. The first two are stored as they are. */
export interface ModelResponse extends Tokens {
  /** The reply, as the model wrote it. */
  raw: string;
  reasoning: string;
  json?: unknown;
  toolCalls?: ToolCall[];
  failure?: Failure;
  original?: OriginalMessage;
}

/** A reply as its provider wrote it, with any thought signature. It is no part of a cache key. */
export type OriginalMessage = Pick<
  AIMessageFields,
  "content" | "tool_calls" | "additional_kwargs" | "response_metadata"
>;

export interface Failure {
  kind:
    | "invalid" // the reply is cut off, malformed or off the schema
    | "refusal" // the model, or a content filter, declined the question
    | "too-long" // the question does not fit the model's context
    | "format" // the server does not take this way of asking for JSON
    | "rejected" // the server does not take the request, for a reason that is not recognised
    | "key" // the credentials are wrong
    | "credit" // the account has no money, or has used up a quota
    | "fatal" // there is no such model, or no such route
    | "busy" // too many requests
    | "server" // the server's own fault
    | "unreachable" // no connection was made
    | "silence"; // it timed out, was dropped, or is not a completion
  /** Safe to print. */
  detail: string;
  /** The reply ran into the limit on output tokens. */
  cut?: boolean;
  /** The server says that it lacks something which the request asks for. */
  unsupported?: boolean;
  retryAfterMs?: number;
  /** The same question has already failed in this run. */
  repeated?: boolean;
}

export interface PipelineContext {
  endpoint: Endpoint;
  cache: Cache;
  budget: Budget;
  queue: RequestQueue;
  meter: UsageMeter;
  /** Only in a dry run: the questions that have been counted as a call. */
  dryRunKeys: Set<string> | undefined;
  maxCost: number | undefined;
  timeoutMs: number;
  retryDelayMs: number;
  /** Nothing more is to be sent. */
  stopped: AbortSignal;
  /** The user does not want to wait for the requests in flight either. */
  aborted: AbortSignal;
  /** Stops the run, and returns the first reason that was given. */
  stop: (reason: unknown) => unknown;
}

export type Message =
  | { role: "system" | "user"; text: string }
  | {
      role: "assistant";
      text: string;
      toolCalls?: ToolCall[];
      reasoning?: string;
      original?: OriginalMessage;
    }
  | { role: "tool"; text: string; callId: string };

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text, as the model wrote it. */
  args: string;
}

export interface ToolDefinition {
  type: "function";
  function: { name: string; description?: string; parameters: JsonSchema };
}

export interface Tokens {
  /** All of the input, cached or not. */
  inputTokens: number;
  /** With any reasoning. */
  outputTokens: number;
  /** The parts of the input that the provider read from its prompt cache, and wrote to it. */
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** US dollars, where the provider states what it charged. */
  billed?: number;
}

export function addTokens(one: Tokens, other: Tokens): Tokens {
  const sum = (field: keyof Tokens) => (one[field] ?? 0) + (other[field] ?? 0);
  return {
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    cacheReadTokens: sum("cacheReadTokens") || undefined,
    cacheWriteTokens: sum("cacheWriteTokens") || undefined,
    billed: sum("billed") || undefined,
  };
}

/** The reply's own message, if it may be sent back: the screen finds nothing in it to change. */
export function screenedOriginal(
  { original, raw, reasoning }: ModelResponse,
  { screen }: ModelRequest,
) {
  return original && screen(raw) === raw && screen(reasoning) === reasoning ? original : undefined;
}

/** The model replied, usably or not. Any reply has tokens, estimated if none were reported. */
export const replied = (response: ModelResponse) => response.inputTokens > 0;

/** A rule of thumb, for dry runs and for servers that report no usage. */
export const roughTokens = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);
