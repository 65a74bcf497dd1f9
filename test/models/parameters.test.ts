import { tool } from "@langchain/core/tools";
import { expect, test } from "vitest";
import { z } from "zod";
import { sweep } from "../../src/index.js";
import { checkConfig } from "../../src/runs/sweep/sweep-config.js";
import { scriptedModel } from "../../src/testing/index.js";
import { startModelServer } from "../support/model-server.js";
import { runCli } from "../support/run-cli.js";
import { providerServer } from "./provider-server.js";
import { question, sell, setup } from "./setup.js";

const tools = [tool(() => "1", { name: "quote", description: "A price.", schema: z.object({}) })];

test.each([
  ["openai:gpt-5.6-luna", [], { reasoning_effort: undefined, temperature: undefined }],
  ["openai:gpt-5.6-luna", tools, { reasoning_effort: "none" }],
  ["azure:gpt-6-luna", tools, { reasoning_effort: "none", max_tokens: undefined }],
  ["openai:gpt-5-mini", tools, { reasoning_effort: undefined }],
  ["qwen:qwen3-32b", [], { enable_thinking: false }],
  ["qwen:qwen3-235b-a22b-thinking-2507", [], { enable_thinking: undefined }],
  ["openrouter:anthropic/claude-opus-4.8", [], { temperature: undefined }],
  ["openrouter:anthropic/claude-haiku-4.5", [], { temperature: 0.2 }],
  ["google:gemini-3.5-flash", [], { temperature: undefined }],
])("%s gets the parameters that it needs, unasked", async (model, tools, expected) => {
  const { gateway, requests } = await setup();
  await gateway.ask(question("q", { model, tools }));
  for (const [key, value] of Object.entries(expected)) expect(requests[0].body[key]).toBe(value);
});

test("parameters are added, replaced and removed, and a changed one is a new question", async () => {
  const { rerun, requests } = await setup();
  const modelParams = {
    seed: 1,
    top_p: 0.5,
    temperature: null,
    max_completion_tokens: 77,
    response_format: null,
  };
  const model = { name: "openai:gpt-4o", params: { seed: 2 } };
  for (const top_p of [0.5, 0.5, 0.9]) {
    await rerun({ modelParams: { ...modelParams, top_p } }).ask(question("q", { model }));
  }
  expect(requests).toHaveLength(2);
  const { messages: _, tools: __, tool_choice, ...body } = requests[0].body;
  expect(body).toEqual({
    model: "gpt-4o",
    stream: false,
    seed: 2,
    top_p: 0.5,
    max_completion_tokens: 77,
  });
  expect(tool_choice).toBeDefined();
});

test("what cannot be honoured is refused before any call", async () => {
  const { rerun } = await setup();
  expect(() => rerun({ modelParams: { stream: true } })).toThrow("streamed");
  expect(() => rerun({ flex: true }).check("openai:gpt-4o")).toThrow("no flex");
  expect(() => rerun({ flex: true }).check("anthropic:new")).toThrow("no flex");
  expect(() => rerun({ modelParams: { seed: 1 } }).check(scriptedModel([sell]))).toThrow(
    "LangChain",
  );
  expect(() => rerun({ baseUrl: undefined }).check("azure:x")).toThrow("AZURE_OPENAI_ENDPOINT");
  expect(() => rerun().check("openai:x@http://127.0.0.1/v1?key=secret")).toThrow("may hold a key");
  for (const model of [5, null, { model: "openai:x" }])
    expect(() => rerun().check(model)).toThrow("A model must be");
});

test("flex halves the bill, outwaits a long lack of capacity, and shares its answers", async () => {
  const usage = { prompt_tokens: 1_000, completion_tokens: 100 };
  const { rerun, requests } = await setup({
    reply: ({ index }) => (index < 20 ? { status: 429, error: "Resource Unavailable" } : { usage }),
  });
  const asked = question("q", { model: "openai:gpt-5.6-luna" });
  const flex = rerun({ flex: true, retryDelayMs: 0 });
  await flex.ask(asked);
  await rerun().ask(asked);
  expect([requests.length, requests[0].body.service_tier]).toEqual([21, "flex"]);
  expect(flex.usage().cost).toBeCloseTo((1_000 * 0.1 + 100 * 0.6) / 1e6, 10);
});

test("the price is that of the service tier which is sent", async () => {
  const usage = { prompt_tokens: 1_000_000, completion_tokens: 0 };
  const { rerun } = await setup({ reply: () => ({ usage }) });
  const model = "openai:gpt-5.6-luna";
  async function costOf(service_tier: string | null) {
    const gateway = rerun({ flex: true, modelParams: { service_tier } });
    await gateway.ask(question(String(service_tier), { model }));
    return Math.round(gateway.usage().cost * 10) / 10;
  }
  expect([await costOf("flex"), await costOf("default"), await costOf(null)]).toEqual([
    0.1, 0.2, 0.2,
  ]);
  const priority = rerun({ maxCost: 1, modelParams: { service_tier: "priority" } });
  expect(() => priority.check(model)).toThrow("price of openai:gpt-5.6-luna is not known");
});

test("a Claude that is asked to think is sent no temperature", async () => {
  const { url, requests } = await providerServer({ text: JSON.stringify(sell) });
  const { gateway } = await setup();
  for (const params of [{}, { thinking: { type: "enabled", budget_tokens: 2_000 } }]) {
    const model = { name: `anthropic:claude-haiku-4-5@${url}`, params };
    await gateway.ask(question("q", { model }));
  }
  expect(requests.map(({ body }) => body.temperature)).toEqual([0.2, undefined]);
});

test("an address with no scheme is refused, and not stored as a part of the name", async () => {
  const { gateway } = await setup();
  for (const address of [
    "localhost:11434/v1",
    "127.0.0.1:80/v1?key=a",
    "llm.example/v1",
    "box:80",
  ]) {
    expect(() => gateway.check(`ollama:m:8b@${address}`)).toThrow(/after ollama:m:8b@ must begin/);
  }
  for (const name of ["@cf/meta/llama-3.1-8b", "claude-haiku-4-5@20251001", "qwen2.5@q4_k_m"]) {
    expect(() => gateway.check(`openai:${name}`)).not.toThrow();
  }
});

test("a key among the parameters is hidden in an error that echoes the request", async () => {
  const { gateway } = await setup(
    { reply: ({ body }) => ({ status: 404, error: `Bad ${body.api_key}` }) },
    { modelParams: { api_key: "a-proxy-secret" } },
  );
  await expect(gateway.ask(question("q"))).rejects.toThrow("Bad [hidden]");
});

test("a strict schema carries no default, but keeps a field of that name", async () => {
  const { gateway, requests } = await setup();
  const schema = z.object({ default: z.boolean(), sizes: z.array(z.number().default(1)) });
  await gateway.ask(question("q", { schema }));
  expect(requests[0].body.response_format.json_schema).toMatchObject({ strict: true });
  expect(requests[0].schema.properties).toEqual({
    default: { type: "boolean" },
    sizes: { type: "array", items: { type: "number" } },
  });
});

test("the flags reach the server, and one agent has an address of its own", async () => {
  const [shared, own] = await Promise.all([startModelServer(), startModelServer()]);
  const { code, stderr } = await runCli([
    ..."backtest hivemind --from 2024-03-01 --to 2024-03-04 --model openai:gpt-5.6-luna --flex".split(
      " ",
    ),
    ..."--model-param seed=7 --model-param reasoning_effort=low --model-param metadata={}".split(
      " ",
    ),
    "--base-url",
    shared.url,
    "--agent-model",
    `trader=ollama:small@${own.url}`,
  ]);
  await Promise.all([shared.close(), own.close()]);
  expect(code, stderr).toBe(0);
  const params = { seed: 7, reasoning_effort: "low", metadata: {} };
  expect(shared.requests[0].body).toMatchObject({ ...params, service_tier: "flex" });
  expect(own.requests.map(({ body }) => [body.model, body.service_tier])).toEqual([
    ["small", undefined],
    ["small", undefined],
  ]);
});

test("a sweep sends its parameters, and an address in a name is a base URL like any other", async () => {
  const { server, requests } = await setup();
  const config = {
    teams: ["hivemind"],
    models: [`openai:x@${server.url}`],
    periods: [{ from: "2024-03-01", to: "2024-03-04" }],
  };
  expect(checkConfig(config, "").models).toEqual([{ name: "openai:x", baseUrl: server.url }]);
  await sweep(config, { store: ":memory:", modelParams: { seed: 3 } });
  expect(new Set(requests.map(({ body }) => body.seed))).toEqual(new Set([3]));
});
