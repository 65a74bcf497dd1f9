import { describe, expect, test } from "vitest";
import { answer, type Name, quote, start } from "./provider-clients.js";
import { type ErrorCase, errors, googleFilter, toolsWithReasoning } from "./provider-errors.js";
import { sell } from "./setup.js";

const cases: Record<Name, ErrorCase[]> = {
  ...errors,
  // Its imitation of chat completions wraps an error in a list.
  google: [
    ...errors.google.map(([what, status, body, then]): ErrorCase => [what, status, [body], then]),
    ["a filter", 200, googleFilter.google, "refused"],
  ],
  ChatGoogle: [
    ...errors.google,
    ["a filter", 200, googleFilter.ChatGoogle, "refused"],
    ["a filtered reply", 200, { candidates: [{ finishReason: "SAFETY" }] }, "refused"],
    [
      "a reply that was all thought",
      200,
      { candidates: [{ finishReason: "MAX_TOKENS" }] },
      "longer",
    ],
  ],
  ChatOpenAI: errors.openai,
  AzureChatOpenAI: errors.azure,
  ChatAnthropic: errors.anthropic,
};
const advice = {
  key: /Check (apiKey|the key)/,
  model: /Check the model's name/,
  credit: /Check your credit/,
  parameter: /--model-param/,
};

describe.each(Object.keys(cases) as Name[])("%s", (name) => {
  test.each(cases[name])("%s (HTTP %i)", async (_what, status, body, outcome) => {
    const lasting = outcome in advice;
    const { ask, requests } = await start(name, { status, body }, ...(lasting ? [] : [answer]));
    if (lasting) {
      await expect(ask()).rejects.toThrow(advice[outcome]);
      // An unexplained rejection is tried once with each way of asking for JSON.
      expect(requests.length).toBeLessThanOrEqual(outcome === "parameter" ? 4 : 1);
    } else if (outcome === "refused" || outcome === "too long") {
      const { ok, reason } = await ask();
      expect([ok, requests.length]).toEqual([false, 1]);
      expect(reason.includes("refused to answer")).toBe(outcome === "refused");
      expect(await ask({ user: "another" })).toMatchObject({ value: sell });
    } else {
      expect(await ask()).toMatchObject({ value: sell });
      const [first, second] = requests.map((request) => request.body);
      expect(requests).toHaveLength(2);
      if (outcome === "retry") expect(second).toEqual(first);
      else expect(second).not.toEqual(first);
    }
  });
});

test("an error in place of a cut reply is billed, and is followed by the full limit", async () => {
  const [, status, body] = errors.openai.find((each) => each[3] === "longer");
  const { ask, requests, gateway } = await start("openai", answer, { status, body }, answer);
  await ask();
  await ask({ user: "harder" });
  const [, short, full] = requests.map((request) => request.body);
  expect(short.max_completion_tokens).toBe(4_000);
  expect(full).toEqual({ ...short, max_completion_tokens: 16_000 });
  expect(gateway.usage().outputTokens).toBe(20 + 4_000 + 20);
});

test("a model that cannot take one agent's tools stops the run, though it answers the others", async () => {
  const { ask } = await start("openai", answer, { status: 400, body: toolsWithReasoning });
  await ask();
  await expect(ask({ tools: [quote] })).rejects.toThrow(/Function tools with reasoning_effort/);
});

test("a wait that Google gives only in words is kept to", async () => {
  const body = [{ error: { code: 429, message: "Quota exceeded.\nPlease retry in 3600.5s." } }];
  const { ask, requests } = await start("google", { status: 429, body });
  await expect(ask()).rejects.toThrow("run it again in 3601 s");
  expect(requests).toHaveLength(1);
});
