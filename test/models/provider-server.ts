import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** What the model does in one turn. Each turn also carries a signature, as reasoning models' do. */
export type Turn =
  { text: string } | { call: string; args: object } | { status: number; body: unknown };

const signature = (index: number) => `signature-${index}`;

/** One reply in each API's documented form, of 100 input tokens, 60 of them cached, and 20 output. */
const formats = {
  "/chat/completions": ({ text = null, call, args }, index) => ({
    id: `chatcmpl-${index}`,
    choices: [
      {
        index: 0,
        finish_reason: call ? "tool_calls" : "stop",
        message: {
          role: "assistant",
          content: text,
          reasoning_content: "Thinking.",
          reasoning_details: [{ type: "reasoning.encrypted", data: signature(index) }],
          tool_calls: call && [
            {
              id: `call_${index}`,
              type: "function",
              function: { name: call, arguments: JSON.stringify(args) },
              extra_content: { google: { thought_signature: signature(index) } },
            },
          ],
        },
      },
    ],
    usage: {
      prompt_tokens: 100,
      completion_tokens: 20,
      total_tokens: 120,
      prompt_tokens_details: { cached_tokens: 60 },
    },
  }),
  "/v1/messages": ({ text, call, args }, index) => ({
    id: `msg_${index}`,
    type: "message",
    role: "assistant",
    content: [
      { type: "thinking", thinking: "Thinking.", signature: signature(index) },
      call
        ? { type: "tool_use", id: `call_${index}`, name: call, input: args }
        : { type: "text", text },
    ],
    stop_reason: call ? "tool_use" : "end_turn",
    usage: {
      input_tokens: 40,
      cache_read_input_tokens: 60,
      cache_creation_input_tokens: 0,
      output_tokens: 20,
    },
  }),
  ":generateContent": ({ text, call, args }, index) => ({
    candidates: [
      {
        finishReason: "STOP",
        content: {
          role: "model",
          parts: [
            {
              ...(call ? { functionCall: { name: call, args } } : { text }),
              thoughtSignature: signature(index),
            },
          ],
        },
      },
    ],
    usageMetadata: {
      promptTokenCount: 100,
      cachedContentTokenCount: 60,
      candidatesTokenCount: 5,
      thoughtsTokenCount: 15,
      totalTokenCount: 120,
    },
  }),
  "/api/chat": ({ text = "", call, args }) => ({
    message: {
      role: "assistant",
      content: text,
      tool_calls: call && [{ function: { name: call, arguments: args } }],
    },
    done: true,
    done_reason: "stop",
    prompt_eval_count: 100,
    eval_count: 20,
  }),
};

/** Plays the turns in order, the last one repeating, in the form that the request's path asks for. */
export async function providerServer(...turns: Turn[]) {
  const requests = [];
  const http = createServer(async (incoming, response) => {
    const { url: path, headers } = incoming;
    const index = requests.push({ path, headers, body: await json(incoming) }) - 1;
    const turn = turns[index] ?? turns.at(-1);
    const [, format] = Object.entries(formats).find(([ending]) => path.includes(ending));
    response.writeHead(turn.status ?? 200, { "content-type": "application/json" });
    response.end(`${JSON.stringify(turn.body ?? format(turn, index))}\n`);
  });
  await new Promise<void>((listening) => http.listen(0, "127.0.0.1", listening));
  onTestFinished(() => http.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(http.address() as AddressInfo).port}`, requests };
}
