import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { AIMessage, BaseMessageLike } from "@langchain/core/messages";
import type { RunnableConfig } from "@langchain/core/runnables";
import { fingerprint } from "../../fingerprint.js";
import type { Endpoint } from "./endpoint.js";
import { type DescribedChatModel, modelLabel, priceOf } from "../model-choice.js";
import { ANSWER_TOOL } from "../structured-output/output-method.js";
import type { JsonSchema } from "../structured-output/output-schema.js";
import { knownModel } from "./known-models.js";
import { expectedReasoning } from "./model-parameters.js";
import { withOllamaContext } from "./ollama-context.js";
import { redactor, SECRET_NAME, splitSecrets } from "./secrets.js";

/** Fields that change how a call is made or watched, never what it answers. */
const PLUMBING =
  /^(lc_(?!kwargs).*|callbacks|verbose|tags|metadata|cache|timeout|maxRetries|maxConcurrency)$/;
const MAX_DEPTH = 8;

/** Read once for each model, before its first call can move any counter that it keeps. */
const snapshots = new WeakMap<BaseChatModel, { identity: string; secrets: string[] }>();

export function chatModelEndpoint(described: DescribedChatModel): Endpoint {
  const { chatModel } = described;
  const snapshot = snapshots.get(chatModel) ?? takeSnapshot(chatModel);
  snapshots.set(chatModel, snapshot);
  const maxTokens = ["maxTokens", "maxOutputTokens", "numPredict"]
    .map((name): unknown => Reflect.get(chatModel, name))
    .find((limit): limit is number => typeof limit === "number" && limit > 0);
  const label = modelLabel(described);
  const { reasoning, thinking } = Object(chatModel);
  const asTool = chatModel.bindTools ? (["tool"] as const) : [];
  const native = hasOwnStructuredOutput(chatModel) ? (["json-schema"] as const) : [];
  return {
    label,
    identity: snapshot.identity,
    price: priceOf(described),
    maxTokens: maxTokens ?? null,
    reasoningTokens: expectedReasoning(label, { reasoning, thinking }),
    methods: [...native, ...asTool, "prompt"],
    showsSchema: /^(openai|azure|anthropic|google)/.test(label) && !!knownModel(label),
    closesObjects: !/openai|ollama/.test(chatModel._llmType()),
    takesTools: chatModel.bindTools !== undefined,
    keySource: "the key that the model was built with",
    redact: redactor(snapshot.secrets),
    connect:
      async () =>
      async (
        messages,
        { tools, tool_choice, response_format: format, maxTokens: _limit, ...config },
      ) => {
        // Its own retries would escape the budget.
        const options = { ...config, maxRetries: 0 };
        const bound = tools && chatModel.bindTools?.(tools, tool_choice ? { tool_choice } : {});
        const reply =
          format?.type === "json_schema"
            ? await askNatively(chatModel, format.json_schema, messages, options)
            : await (bound ?? chatModel).invoke(messages, options);
        if (lostRefusal(reply)) reply.response_metadata.finish_reason = "refusal";
        return withOllamaContext(reply, Reflect.get(chatModel, "baseUrl"));
      },
  };
}

/** LangChain's base class has a `withStructuredOutput` too, which only offers the model a tool. */
function hasOwnStructuredOutput(owner: object | null): boolean {
  if (!owner || Object.hasOwn(owner, "_generateUncached")) return false;
  return (
    Object.hasOwn(owner, "withStructuredOutput") ||
    hasOwnStructuredOutput(Object.getPrototypeOf(owner))
  );
}

/** The whole reply, under the model's own way of keeping to a schema. We read its JSON ourselves. */
async function askNatively(
  chatModel: BaseChatModel,
  { schema, strict }: { schema: JsonSchema; strict: boolean },
  messages: BaseMessageLike[],
  options: RunnableConfig,
): Promise<AIMessage> {
  const unsupported = (cause: unknown) => new Error("a JSON schema is not supported", { cause });
  const settings = { name: ANSWER_TOOL, method: "jsonSchema", includeRaw: true } as const;
  let structured;
  try {
    // Only OpenAI's clients take `strict` with this method.
    const extra = /openai/.test(chatModel._llmType()) && { strict };
    structured = chatModel.withStructuredOutput(structuredClone(schema), { ...settings, ...extra });
  } catch (error) {
    throw unsupported(error);
  }
  try {
    return (await structured.invoke(messages, options)).raw as AIMessage;
  } catch (error) {
    // OpenAI's client parses the reply itself, and throws in place of one that is not plain JSON.
    throw error instanceof SyntaxError ? unsupported(error) : error;
  }
}

/** ChatOpenAI drops a completion's `refusal`, which leaves an empty reply that was billed as text. */
function lostRefusal(reply: AIMessage): boolean {
  const { text, response_metadata, usage_metadata, additional_kwargs } = reply;
  const { model_provider, finish_reason } = response_metadata;
  const { output_tokens = 0, output_token_details } = usage_metadata ?? {};
  const empty = !text && !additional_kwargs.tool_calls && !additional_kwargs.reasoning_content;
  const billed = output_tokens - (output_token_details?.reasoning ?? 0) > 1;
  return model_provider === "openai" && finish_reason === "stop" && empty && billed;
}

/** Many models declare no identifying parameters, and OpenAI's declares its key: so read fields. */
function takeSnapshot(chatModel: BaseChatModel) {
  const secrets: string[] = [];
  const declaredSecret = chatModel.lc_secrets ?? {};

  function settingsIn(value: unknown, depth: number): unknown {
    if (typeof value === "function" || typeof value === "bigint") return String(value);
    if (value instanceof URL || (typeof value === "string" && isWebUrl(value))) {
      const url = splitSecrets(new URL(value));
      secrets.push(...url.secrets);
      return url.address;
    }
    if (typeof value !== "object" || value === null) return unnumbered(value);
    if (depth > MAX_DEPTH) return undefined;
    if (Array.isArray(value)) return value.map((item) => settingsIn(item, depth + 1));
    if (Object.getPrototypeOf(value) !== Object.prototype) return undefined;
    const kept: Record<string, unknown> = {};
    for (const [name, field] of Object.entries(value)) {
      if (SECRET_NAME.test(name) || Object.hasOwn(declaredSecret, name)) {
        if (typeof field === "string") secrets.push(field, field.replace(/^Bearer /, ""));
      } else if (!PLUMBING.test(name)) kept[name] = settingsIn(field, depth + 1);
    }
    return kept;
  }

  const fields = Object.fromEntries(Object.entries(chatModel));
  const { constructor } = chatModel;
  const settings = [constructor.name, chatModel._llmType(), chatModel._identifyingParams(), fields];
  return { identity: fingerprint(settingsIn(settings, 0)), secrets };
}

/** `createAgent` names its tool for structured output by a counter, which moves on with each call. */
export const unnumbered = (name: unknown) =>
  typeof name === "string" ? name.replace(/^extract-\d+$/, "extract") : name;

const isWebUrl = (text: string) => /^https?:\/\//.test(text) && URL.canParse(text);
