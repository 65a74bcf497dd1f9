import { describe, expect, test } from "vitest";
import { z } from "zod";
import { answer, apiKey, models, type Name, quote, start } from "./provider-clients.js";
import { sell } from "./setup.js";

const wrong = { action: "panic", reason: "" };

describe.each(Object.keys(models) as Name[])("%s", (name) => {
  // These packages' own formats carry no signature.
  const signs = !/ChatOpenAI|ChatOllama/.test(name);

  test("a round of tools goes back signed, also when it was stored by an earlier run", async () => {
    const { ask, sent, rerun, requests } = await start(
      name,
      { call: "quote", args: { of: "A" } },
      { call: "submit_answer", args: sell },
    );
    await expect(ask({ tools: [quote] }, rerun({ maxCalls: 1 }))).rejects.toThrow("limit of 1");
    expect(await ask({ tools: [quote] })).toMatchObject({ value: sell });
    expect(requests).toHaveLength(2);
    expect(sent(1)).toContain("101.5");
    expect(sent(1).includes("signature-0")).toBe(signs);
    expect(sent(0).match(/hold/g)).toHaveLength(1);
  });

  test("a repair shows the model its own reply, and gives every call a result", async () => {
    const { ask, sent } = await start(name, { call: "submit_answer", args: wrong }, answer);
    expect(await ask({ tools: [quote] })).toMatchObject({ value: sell });
    expect(sent(1)).toMatch(/panic.*Not accepted.*cannot be used/);
    expect(sent(1).includes("signature-0")).toBe(signs);
  });

  test("a plain question is repaired, and both replies are counted", async () => {
    const { ask, sent, gateway } = await start(name, { text: JSON.stringify(wrong) }, answer);
    expect(await ask()).toMatchObject({ value: sell });
    expect(sent(1)).toMatch(/panic.*cannot be used/);
    expect(gateway.usage()).toMatchObject({ calls: 2, inputTokens: 200, outputTokens: 40 });
  });
});

test.each<[Name, string, object, number]>([
  [
    "openai",
    "/v1/chat/completions",
    { authorization: `Bearer ${apiKey}` },
    40 * 0.2 + 60 * 0.02 + 20 * 1.2,
  ],
  [
    "anthropic",
    "/v1/messages",
    { "x-api-key": apiKey, "anthropic-version": "2023-06-01" },
    40 * 2 + 60 * 0.2 + 20 * 10,
  ],
  [
    "google",
    "/v1beta/openai/chat/completions",
    { authorization: `Bearer ${apiKey}` },
    40 * 1.5 + 60 * 0.15 + 20 * 7.5,
  ],
  ["azure", "/openai/v1/chat/completions", { "api-key": apiKey }, 40 * 0.2 + 60 * 0.02 + 20 * 1.2],
  [
    "openrouter",
    "/api/v1/chat/completions",
    { authorization: `Bearer ${apiKey}` },
    40 * 3 + 60 * 0.3 + 20 * 15,
  ],
  ["ChatOpenAI", "/chat/completions", {}, 40 * 2.5 + 60 * 1.25 + 20 * 10],
  [
    "ChatGoogle",
    "/v1beta/models/gemini-3.7-flash:generateContent",
    {},
    40 * 1.5 + 60 * 0.15 + 20 * 7.5,
  ],
  ["ChatAnthropic", "/v1/messages", {}, 40 * 2 + 60 * 0.2 + 20 * 10],
])("%s is reached at %s, and its cached input is cheaper", async (name, path, headers, cost) => {
  const { ask, requests, gateway } = await start(name, answer);
  await ask();
  expect(requests[0]).toMatchObject({ path, headers });
  expect(gateway.usage().cost).toBeCloseTo(cost / 1e6, 10);
});

test.each<[Name, (body) => object]>([
  ["ChatOpenAI", (body) => body.response_format.json_schema.schema],
  ["ChatAnthropic", (body) => body.output_config.format.schema],
  ["ChatGoogle", (body) => body.generationConfig.responseSchema],
  ["ChatOllama", (body) => body.format],
])("%s is asked by its native structured output", async (name, schemaOf) => {
  const { ask, requests } = await start(name, answer);
  await ask();
  expect(schemaOf(requests[0].body)).toMatchObject({ required: ["action", "reason"] });
  expect(requests[0].body.tools ?? []).toEqual([]);
});

test("ChatOpenAI, whose client throws on a reply that is not plain JSON, still gets its answer", async () => {
  const fenced = await start("ChatOpenAI", { text: `\`\`\`json\n${answer.text}\n\`\`\`` });
  expect(await fenced.ask()).toMatchObject({ value: sell });
  const message = { role: "assistant", content: '{"action":' };
  const cut = await start("ChatOpenAI", {
    status: 200,
    body: { choices: [{ message, finish_reason: "length" }] },
  });
  expect(await cut.ask()).toMatchObject({ ok: false, reason: expect.stringContaining("cut off") });
});

test("Anthropic is sent what its own package sends, and no keyword that it refuses", async () => {
  const schema = z.object({ minimum: z.number().min(0).max(1), notes: z.array(z.string()).max(3) });
  const bodies = [];
  for (const name of ["anthropic", "ChatAnthropic"] as const) {
    const { ask, requests } = await start(name, { text: '{"minimum":0,"notes":[]}' });
    await ask({ schema });
    const bare = (key, part) =>
      ["description", "max_tokens", "messages", "stream"].includes(key) ? undefined : part;
    bodies.push(JSON.parse(JSON.stringify(requests[0].body, bare)));
  }
  expect(bodies[1]).toMatchObject(bodies[0]);
  expect(bodies[0].output_config).toEqual(bodies[1].output_config);
});

test.each<Name>(["anthropic", "openrouter", "ChatAnthropic", "ChatGoogle"])(
  "%s, whose response format allows a record no entries, is shown that schema in the prompt",
  async (name) => {
    const value = { weights: { AAPL: 0.5 } };
    const { ask, sent } = await start(name, { text: JSON.stringify(value) }, answer);
    const schema = z.object({ weights: z.record(z.string(), z.number()) });
    expect(await ask({ schema })).toMatchObject({ value });
    await ask();
    const format = /output_config|response_format|responseSchema/;
    expect(sent(0)).toMatch(/JSON Schema.*weights.*additionalProperties.{1,20}number/);
    expect(sent(0)).not.toMatch(format);
    expect(sent(1)).toMatch(format);
  },
);
