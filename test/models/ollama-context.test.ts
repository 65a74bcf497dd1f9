import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { ChatOllama } from "@langchain/ollama";
import { describe, expect, onTestFinished, test } from "vitest";
import { question, sell, setup } from "./setup.js";

/** Replies as Ollama 0.24 does, with these counts of tokens, and lists the model as loaded. */
async function ollama(context_length: number, input: number, output: number) {
  const message = { role: "assistant", content: JSON.stringify(sell) };
  const replies = {
    "/api/ps": {
      models: [
        { name: "other:8b", context_length: 512 },
        { name: "m:latest", context_length },
      ],
    },
    "/api/chat": {
      model: "m",
      message,
      done: true,
      eval_duration: 1,
      prompt_eval_count: input,
      eval_count: output,
    },
    "/v1/chat/completions": {
      model: "m",
      system_fingerprint: "fp_ollama",
      choices: [{ message, finish_reason: "stop" }],
      usage: { prompt_tokens: input, completion_tokens: output },
    },
  };
  const http = createServer(({ url }, response) =>
    response.end(`${JSON.stringify(replies[url])}\n`),
  );
  await new Promise<void>((listening) => http.listen(0, "127.0.0.1", listening));
  onTestFinished(() => http.close().closeAllConnections());
  return `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
}

describe.each([
  ["ollama:", (url: string) => `ollama:m@${url}/v1`],
  ["openai:", (url: string) => `openai:m@${url}/v1`],
  ["ChatOllama", (url: string) => new ChatOllama({ model: "m", baseUrl: url })],
])("an Ollama that is reached as %s", (_name, modelAt) => {
  test.each([
    ["cut to a length that is not round", 10_000, 10_000, 20, 42_000, false],
    ["of figures, at two bytes a token, and cut", 4_096, 4_096, 20, 9_000, false],
    ["cut to half", 10_000, 5_002, 20, 42_000, false],
    ["dropped from before a later message", 4_096, 300, 20, 15_000, false],
    ["pushed out by the reply", 4_096, 3_000, 2_000, 12_000, false],
    ["of a round length", 4_096, 1_024, 20, 4_000, true],
    ["that only just fits", 4_096, 4_000, 96, 16_000, true],
  ])("a question %s", async (_what, context, input, output, bytes, whole) => {
    const { gateway, stored } = await setup();
    const model = modelAt(await ollama(context, input, output));
    const result = await gateway.ask(question("x".repeat(bytes), { model }));
    expect([result.ok, stored().length]).toEqual([whole, Number(whole)]);
    if (!whole) expect(result.reason).toContain(`context of ${context} tokens`);
  });
});

test.each([
  [2_050, 24_000, false],
  [4_096, 15_000, false],
  [3_000, 40_000, false],
  [4_500, 15_000, true],
  [2_048, 5_000, true],
])(
  "with no known context, Ollama counts %i tokens in %i bytes: is the prompt whole? %s",
  async (counted, bytes, whole) => {
    const { gateway, stored } = await setup({
      reply: () => ({ usage: { prompt_tokens: counted, completion_tokens: 20 } }),
    });
    const result = await gateway.ask(question("x".repeat(bytes), { model: "ollama:x" }));
    expect([result.ok, stored().length]).toEqual([whole, Number(whole)]);
    if (!whole) expect(result.reason).toContain("OLLAMA_CONTEXT_LENGTH");
  },
);
