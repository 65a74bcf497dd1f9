import { ChatAnthropic } from "@langchain/anthropic";
import { tool } from "@langchain/core/tools";
import { ChatGoogleGenerativeAI } from "@langchain/google-genai";
import { ChatOllama } from "@langchain/ollama";
import { AzureChatOpenAI, ChatOpenAI } from "@langchain/openai";
import { z } from "zod";
import { ModelGateway } from "../../src/models/gateway.js";
import { openStore } from "../../src/store/open-store.js";
import { providerServer, type Turn } from "./provider-server.js";
import { question, sell } from "./setup.js";

export const apiKey = "a-long-test-key";
const named =
  (name: string, path = "") =>
  (url: string) => ({ name, apiKey, baseUrl: url + path });
export const models = {
  openai: named("openai:gpt-5.6-luna", "/v1"),
  anthropic: named("anthropic:claude-sonnet-5"),
  google: named("google:gemini-3.7-flash"),
  azure: named("azure:gpt-5.6-luna"),
  openrouter: named("openrouter:anthropic/claude-sonnet-4.6", "/api/v1"),
  deepseek: named("deepseek:deepseek-flash", "/v1"),
  glm: named("glm:glm-5.3", "/api/paas/v4"),
  qwen: named("qwen:qwen3.8-flash", "/compatible-mode/v1"),
  ollama: named("ollama:qwen3:8b", "/v1"),
  ChatOpenAI: (url) => new ChatOpenAI({ model: "gpt-4o", apiKey, configuration: { baseURL: url } }),
  AzureChatOpenAI: (url) =>
    new AzureChatOpenAI({
      model: "gpt-4o",
      azureOpenAIApiKey: apiKey,
      azureOpenAIEndpoint: url,
      azureOpenAIApiDeploymentName: "gpt-4o",
      azureOpenAIApiVersion: "2024-10-21",
    }),
  ChatAnthropic: (url) =>
    new ChatAnthropic({ model: "claude-sonnet-5", apiKey, anthropicApiUrl: url, maxTokens: 999 }),
  ChatGoogle: (url) =>
    new ChatGoogleGenerativeAI({ model: "gemini-3.7-flash", apiKey, baseUrl: url, maxRetries: 0 }),
  ChatOllama: (url) => new ChatOllama({ model: "qwen3:8b", baseUrl: url }),
};
export type Name = keyof typeof models;

export const quote = tool(() => "101.5", {
  name: "quote",
  description: "A price.",
  schema: z.object({ of: z.string() }),
});
export const answer = { text: JSON.stringify(sell) };

/** A server that plays these turns, and a gateway that reaches it through the named client. */
export async function start(name: Name, ...turns: Turn[]) {
  const { url, requests } = await providerServer(...turns);
  const store = openStore(":memory:");
  const rerun = (options = {}) => new ModelGateway({ store, retryDelayMs: 0, ...options });
  const gateway = rerun();
  const ask = (extra = {}, by = gateway) =>
    by.ask(question("q", { model: models[name](url), ...extra }));
  const sent = (index: number) => JSON.stringify(requests[index].body);
  return { requests, gateway, rerun, ask, sent };
}
