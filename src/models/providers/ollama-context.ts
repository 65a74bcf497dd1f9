// Ollama cuts a prompt that exceeds its context, or drops its earlier messages, and answers as if
// nothing had happened. Only its counts of tokens show it.
import type { AIMessage } from "@langchain/core/messages";
import type { Failure, Tokens } from "../pipeline.js";

const LOOKUP_TIMEOUT_MS = 2_000;
/** Whole texts have 2 to 5 bytes a token. */
const MAX_BYTES_PER_TOKEN = 6;

/** By the marks of its imitation of chat completions, and of its own API. */
export const isFromOllama = ({
  response_metadata: { system_fingerprint, eval_duration },
}: AIMessage) => system_fingerprint === "fp_ollama" || eval_duration !== undefined;

/** Adds to a reply of Ollama's the length of context that its model is loaded with. */
export async function withOllamaContext(reply: AIMessage, server: unknown): Promise<AIMessage> {
  if (typeof server !== "string" || !isFromOllama(reply)) return reply;
  const metadata = reply.response_metadata;
  const model = String(metadata.model_name ?? metadata.model);
  try {
    const response = await fetch(server.replace(/(\/v1)?\/?$/, "/api/ps"), {
      signal: AbortSignal.timeout(LOOKUP_TIMEOUT_MS),
    });
    const { models } = (await response.json()) as { models: Record<string, unknown>[] };
    const loaded = models.find(({ name }) => name === model || name === `${model}:latest`);
    metadata.context_length = loaded?.context_length;
  } catch {
    // A proxy may not pass this route on. The reply is then judged without the length.
  }
  return reply;
}

export function diagnoseOllamaInput(
  prompt: string,
  { inputTokens, outputTokens }: Tokens,
  { response_metadata: { context_length: context } }: AIMessage,
): Failure | undefined {
  const bytes = Buffer.byteLength(prompt);
  const known = typeof context === "number" && context > 0;
  // A cut leaves the context's length, or half of it plus two. That length is usually a round one.
  const atCut = known ? inputTokens === context / 2 + 2 : [1023, 0, 2].includes(inputTokens % 1024);
  const tooFewTokens = bytes / inputTokens > (atCut ? 3 : MAX_BYTES_PER_TOKEN);
  // A reply that fills the context pushes the start of the prompt out of it.
  const overflowed = known
    ? inputTokens + outputTokens > context || (tooFewTokens && bytes > context)
    : tooFewTokens && inputTokens >= 1_000;
  if (!overflowed) return undefined;
  return {
    kind: "too-long",
    detail: `the question and its reply do not fit Ollama's context${known ? ` of ${context} tokens` : ""}, so it cut the question. Start it with a larger OLLAMA_CONTEXT_LENGTH, or give ChatOllama a larger numCtx`,
  };
}
