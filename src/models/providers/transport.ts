import type { AIMessage } from "@langchain/core/messages";
import { type Model, type ModelResponse, type PipelineContext, roughTokens } from "../pipeline.js";
import { chatInput, promptText } from "../structured-output/output-method.js";
import { readReply } from "../structured-output/read-reply.js";
import { diagnoseError, fatalError } from "./diagnose-failure.js";
import type { Invoke } from "./endpoint.js";
import { fromLangChain, toLangChain } from "./langchain-messages.js";
import { diagnoseOllamaInput, isFromOllama } from "./ollama-context.js";

/** What an aborted run still waits for a reply, which is billed either way. */
const GRACE_MS = 2_000;

/** One request to a LangChain chat model, with no retry. The time-out covers the whole reply. */
export function transport({ endpoint, timeoutMs, aborted, stop }: PipelineContext): Model {
  const { redact } = endpoint;
  let connection: Promise<Invoke> | undefined;

  return async (request) => {
    const invoke = await (connection ??= endpoint.connect(timeoutMs));
    aborted.throwIfAborted();
    const { messages, ...input } = chatInput(request, endpoint);
    const options = { ...input, maxTokens: request.maxTokens, ...request.config };
    const prompt = () => promptText(request, endpoint);
    let reply: ModelResponse;
    try {
      // The asker's own signal is replaced, since others may be waiting for the same reply.
      const message = await withinTime(timeoutMs, aborted, (signal) =>
        invoke(messages.flatMap(toLangChain), { ...options, signal }),
      );
      reply = fromLangChain(message, prompt, redact.reply);
      if (endpoint.label.startsWith("ollama:") || isFromOllama(message)) {
        reply.failure = diagnoseOllamaInput(prompt(), reply, message) ?? reply.failure;
      }
    } catch (error) {
      const failure = diagnoseError(error, redact.error);
      const fatal = fatalError(failure, endpoint);
      if (fatal) throw stop(fatal);
      // A reply that was cut off is billed, also when an error comes in its place.
      const inputTokens = failure.cut ? roughTokens(prompt()) : 0;
      const outputTokens = failure.cut ? (request.maxTokens ?? endpoint.maxTokens ?? 0) : 0;
      return { raw: "", reasoning: "", inputTokens, outputTokens, failure };
    }
    return readReply(reply, request);
  };
}

/** A race as well as a signal, since a model need not heed the signal. */
async function withinTime(
  ms: number,
  aborted: AbortSignal,
  send: (signal: AbortSignal) => Promise<AIMessage>,
): Promise<AIMessage> {
  const controller = new AbortController();
  let giveUp!: () => void;
  const late = new Promise<never>((_, reject) => {
    giveUp = () => {
      reject(new Error(`no complete reply within ${ms / 1000} s`));
      controller.abort();
    };
  });
  const timers = [setTimeout(giveUp, ms)];
  const hurry = () => timers.push(setTimeout(giveUp, GRACE_MS));
  aborted.addEventListener("abort", hurry);
  try {
    return await Promise.race([send(controller.signal), late]);
  } finally {
    aborted.removeEventListener("abort", hurry);
    for (const timer of timers) clearTimeout(timer);
  }
}
