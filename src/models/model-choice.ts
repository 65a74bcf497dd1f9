import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { z } from "zod";
import { InputError } from "../errors.js";
import { urlSecrets } from "./providers/secrets.js";
import { knownModel, type ModelFacts, type Price } from "./providers/known-models.js";

const rate = z.number().min(0);

const params = z
  .record(z.string(), z.json())
  .refine((given) => !("messages" in given), "`messages` holds the question, and cannot be set")
  .refine((given) => !given.stream, "replies cannot be streamed");

export const modelSettings = z.strictObject({
  /** PROVIDER:NAME, such as "openai:gpt-5.6-luna", or PROVIDER:NAME@URL to give `baseUrl` too. */
  name: z.string(),
  baseUrl: z.string().optional(),
  /** By default, from the provider's usual environment variable. */
  apiKey: z.string().optional(),
  /** By default 0.2, or none where the model takes none. */
  temperature: z.number().min(0).max(2).optional(),
  /** The longest reply. By default 4,000, or 16,000 for a model known to reason first. */
  maxTokens: z.int().positive().optional(),
  /** Sent with each request. Null removes a default. */
  params: params.optional(),
  /** Flex processing: half the price, and slower. */
  flex: z.boolean().optional(),
  /** US dollars for a million tokens. */
  price: z
    .strictObject({
      input: rate,
      output: rate,
      cacheRead: rate.optional(),
      cacheWrite: rate.optional(),
    })
    .optional(),
  /** Where its training data ends, as YYYY-MM-DD. */
  cutoff: z.iso.date().optional(),
});

export type ModelSettings = z.input<typeof modelSettings>;

/** A LangChain model, with the facts that it cannot state itself. */
export interface DescribedChatModel extends ModelFacts {
  chatModel: BaseChatModel;
}

export type ModelChoice = string | ModelSettings | BaseChatModel | DescribedChatModel;

export function settingsOf(model: ModelChoice): ModelSettings | DescribedChatModel {
  if (typeof model === "string") return withAddress({ name: model });
  if (typeof model === "object" && model !== null) {
    if ("invoke" in model) return { chatModel: model };
    if ("chatModel" in model) return model;
    if (typeof model.name === "string") return withAddress(model);
  }
  throw new InputError(
    'A model must be a name such as "openai:gpt-5.6-luna", an object with such a `name`, or a LangChain chat model.',
  );
}

/** Moves the address of PROVIDER:NAME@URL to `baseUrl`. */
export function withAddress<Settings extends Pick<ModelSettings, "name" | "baseUrl">>(
  settings: Settings,
): Settings {
  // Other names have an @ of their own, before a version or a quantisation.
  const [schemeless] =
    /^[^@]*[^@:]@(?=(localhost|[\w-]+(\.[\w-]+)+)[:/]|[\w-]+:\d)/.exec(settings.name) ?? [];
  if (schemeless) {
    throw new InputError(`The address after ${schemeless} must begin with http:// or https://.`);
  }
  const [, name, baseUrl] = /^(.*?)@(https?:\/\/.*)$/s.exec(settings.name) ?? [];
  if (!name || !baseUrl) return settings;
  // Reports and paper books record a model's name as it was typed.
  if (URL.canParse(baseUrl) && urlSecrets(new URL(baseUrl)).some(Boolean)) {
    throw new InputError(
      `The address after ${name}@ may hold a key, and a model's name is stored. Give it as the base URL.`,
    );
  }
  return { ...settings, name, baseUrl };
}

/** PROVIDER:NAME, safe to print and to store. */
export function modelLabel(model: ModelChoice): string {
  const settings = settingsOf(model);
  if (!("chatModel" in settings)) return settings.name;
  const { chatModel } = settings;
  const name: unknown = Reflect.get(chatModel, "model") ?? Reflect.get(chatModel, "modelName");
  return typeof name === "string" ? `${chatModel._llmType()}:${name}` : chatModel._llmType();
}

/** The declared end of the model's training data (YYYY-MM-DD), or null where none is known. */
export function cutoffOf(model: ModelChoice): string | null {
  return settingsOf(model).cutoff ?? knownModel(modelLabel(model))?.cutoff ?? null;
}

export function priceOf(model: ModelChoice): Price | null {
  return settingsOf(model).price ?? knownModel(modelLabel(model))?.price ?? null;
}
