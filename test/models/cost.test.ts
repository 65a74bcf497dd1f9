import { expect, test } from "vitest";
import { z } from "zod";
import { askAll, question, range, sell, setup } from "./setup.js";

const tokens = (prompt_tokens: number, completion_tokens: number) => ({
  usage: { prompt_tokens, completion_tokens },
});

test("a dry run allows for reasoning, and then takes its length from stored answers", async () => {
  const { gateway, rerun } = await setup({ reply: () => tokens(50, 3_000) });
  const model = "openai:gpt-5.6-luna";
  async function estimate(extra = {}, options = {}) {
    const dry = rerun({ dryRun: true, ...options });
    await dry.ask(question("new", { model, ...extra }));
    return dry.usage().outputTokens;
  }
  const plain = await estimate({}, { modelParams: { reasoning_effort: "none" } });
  expect(plain).toBeLessThan(100);
  expect(await estimate()).toBe(plain + 1_500);
  await askAll(gateway, 2, { model });
  expect(await estimate()).toBe(3_000);
  expect(await estimate({ schema: z.object({ other: z.boolean() }) })).toBeGreaterThan(2_900);
  expect(await estimate({ model: "openai:gpt-4o" })).toBe(plain);
});

test("a dry run sizes a record by the names in the question", async () => {
  const { gateway } = await setup({}, { dryRun: true });
  const symbols = range(30).map((at) => `S${at}`);
  const schema = z.object({ weights: z.record(z.string(), z.number()) });
  await gateway.ask(question(JSON.stringify({ symbols }), { schema }));
  // A name, a weight and their punctuation take six or seven tokens.
  expect(gateway.usage().outputTokens).toBeGreaterThan(150);
  expect(gateway.usage().outputTokens).toBeLessThan(260);
});

test("a short answer reserves few tokens, and a long one is still given in full", async () => {
  const { gateway, rerun, requests, server } = await setup();
  await gateway.ask(question("short"));
  server.reply = ({ body }) =>
    body.max_tokens < 1_000
      ? { content: '{"action":', finishReason: "length", ...tokens(10, body.max_tokens) }
      : { json: sell, ...tokens(10, 1_000) };
  for (const user of ["long", "long again"])
    expect(await gateway.ask(question(user))).toMatchObject({ value: sell });
  await rerun().ask(question("q", { model: { name: "openai:gpt-4o", maxTokens: 2_222 } }));
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([512, 512, 4_000, 3_000, 2_222]);
  expect(requests[2].body.messages).toEqual(requests[1].body.messages);
});

test("OpenRouter's own statement of the bill is the cost", async () => {
  const body = {
    provider: "Some Host",
    choices: [{ message: { content: JSON.stringify(sell) }, finish_reason: "stop" }],
    usage: { prompt_tokens: 10, completion_tokens: 5, cost: 0.25 },
  };
  const { gateway } = await setup({
    reply: () => ({ respond: (response) => response.end(JSON.stringify(body)) }),
  });
  await gateway.ask(question("q", { model: "openrouter:some/model" }));
  expect(gateway.usage().cost).toBe(0.25);
});
