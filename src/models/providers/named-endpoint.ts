import { isLoopback } from "../../is-loopback.js";
import { z } from "zod";
import { InputError } from "../../errors.js";
import { fingerprint } from "../../fingerprint.js";
import type { Endpoint, InvokeOptions } from "./endpoint.js";
import type { ModelSettings } from "../model-choice.js";
import { knownModel } from "./known-models.js";
import { modelParameters } from "./model-parameters.js";
import { withOllamaContext } from "./ollama-context.js";
import { type Provider, providers } from "./providers.js";
import { redactor, SECRET_NAME, splitSecrets, urlSecrets } from "./secrets.js";

/** The endpoint of PROVIDER:NAME. A bad name, a bad URL or a missing key is refused here. */
export function namedEndpoint(settings: ModelSettings, needsKey: boolean): Endpoint {
  const { provider, model } = parseModelName(settings.name);
  const url = requestUrl(settings.baseUrl || usualUrl(provider), provider);
  const { key, keySource } = findKey(settings, provider, url, needsKey);
  const { address } = splitSecrets(url);
  const { keyed, sent, systemRole, ...facts } = modelParameters(settings, model);
  const inParams = Object.entries(settings.params ?? {}).flatMap(([name, value]) =>
    typeof value === "string" && SECRET_NAME.test(name) ? value : [],
  );
  // A parameter such as `prompt_cache_key` only looks like a credential, so replies keep its value.
  const secrets = [key, ...urlSecrets(url)];
  const redact = { ...redactor(secrets), error: redactor([...secrets, ...inParams]).error };
  // A short key may be a stand-in such as "v1", which is a part of the address as well.
  const keyless = key.length >= 8 ? redactor([key]).reply(address) : address;
  const providerName = settings.name.split(":")[0]!;
  const isOpenAi =
    url.hostname === "api.openai.com" || (providerName === "openai" && !!knownModel(settings.name));
  const { response_format, tool_choice } = settings.params ?? {};
  return {
    ...facts,
    label: settings.name,
    identity: fingerprint({ address: keyless, model, parameters: keyed }),
    // A method cannot be used once the user has set, or removed, the parameter that it needs.
    methods: provider.methods.filter(
      (method) =>
        method === "prompt" || (method === "tool" ? tool_choice : response_format) === undefined,
    ),
    showsSchema: provider.showsSchema ?? isOpenAi,
    closesObjects: provider.api === "messages" || model.includes("claude"),
    takesTools: true,
    keySource,
    redact,
    async connect(timeoutMs) {
      const { HttpChatModel } = await import("./http-chat-model.js");
      const format = provider.api
        ? (await import("./anthropic-messages.js")).anthropicMessages
        : (await import("./chat-completions.js")).chatCompletions;
      const params = ({ tools, maxTokens }: InvokeOptions) =>
        sent(!!tools, maxTokens ?? facts.maxTokens);
      const client = new HttpChatModel(
        {
          url,
          key,
          redact: redact.error,
          providerName,
          provider,
          model,
          params,
          systemRole,
          timeoutMs,
        },
        format,
      );
      const server = new URL("..", url).href;
      return async (messages, options) =>
        withOllamaContext(await client.invoke(messages, options), server);
    },
  };
}

export function parseModelName(name: string): { provider: Provider; model: string } {
  const [, prefix = "", model] = /^([^:]*):(\S+)$/.exec(name) ?? [];
  const provider = providers.get(prefix);
  if (provider && model) return { provider, model };
  throw new InputError(
    `The model "${name}" is not PROVIDER:NAME, as in openai:gpt-5.6-luna. The providers are ${[...providers.keys()].join(", ")}; for any other compatible server, use openai:NAME with a base URL.`,
  );
}

const usualUrl = ({ baseUrlVariable, baseUrl }: Provider) =>
  (baseUrlVariable && process.env[baseUrlVariable]) || baseUrl;

function requestUrl(
  baseUrl: string | undefined,
  { api, basePath, baseUrlVariable }: Provider,
): URL {
  if (!baseUrl) {
    throw new InputError(
      `This provider has an address for each customer. Set ${baseUrlVariable}, or give a base URL.`,
    );
  }
  // The messages leave the URL out, as it may hold a key.
  if (!z.url({ protocol: /^https?$/ }).safeParse(baseUrl).success) {
    throw new InputError("The base URL must be an http(s) URL, such as http://127.0.0.1:8080/v1.");
  }
  const url = new URL(baseUrl);
  if (url.username || url.password) {
    throw new InputError(
      "The base URL holds a user name or password. Take it out, and put the key in the provider's environment variable.",
    );
  }
  const base =
    url.pathname.replace(/(\/chat\/completions|\/messages)?\/*$/, "") || (basePath ?? "");
  // Anthropic's clients add the version to any base URL.
  url.pathname = api ? base.replace(/(\/v1)?$/, "/v1/messages") : `${base}/chat/completions`;
  return url;
}

function findKey(settings: ModelSettings, provider: Provider, url: URL, needsKey: boolean) {
  const variable = provider.keyVariables.find((name) => process.env[name]?.trim());
  const key = (settings.apiKey ?? (variable && process.env[variable]) ?? "").trim();
  const keySource =
    (settings.apiKey ? undefined : (variable ?? provider.keyVariables[0])) ?? "apiKey";
  const [owner, ownersEntry] =
    [...providers].find(([, { hosts }]) => hosts?.test(url.hostname)) ?? [];
  if (ownersEntry && ownersEntry !== provider && !settings.apiKey) {
    throw new InputError(
      `${url.hostname} belongs to ${owner}, and is not sent the key of ${settings.name}. Name the model ${owner}:NAME.`,
    );
  }
  const elsewhere = () =>
    !ownersEntry &&
    !isLoopback(url) &&
    url.origin !== requestUrl(usualUrl(provider), provider).origin;
  if (!settings.apiKey && provider.ownKeys?.test(key) && elsewhere()) {
    throw new InputError(
      `${keySource} holds a key of the provider itself, which is not sent to ${url.hostname}. Set it to that server's key, or use ollama:NAME if it needs none. If it is your proxy to the provider, set ${provider.baseUrlVariable} to its URL.`,
    );
  }
  if (/[^\x21-\x7e]/.test(key)) {
    throw new InputError(
      `${keySource} holds a space or a character that no key has. Set it again.`,
    );
  }
  if (!key && needsKey && provider.keyVariables.length > 0 && !isLoopback(url)) {
    throw new InputError(
      `${settings.name} needs a key: set ${keySource}. With no model named, agents run their rules and need none.`,
    );
  }
  return { key, keySource };
}
