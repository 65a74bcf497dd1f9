import { InputError } from "../../errors.js";
import { type ModelSettings, priceOf } from "../model-choice.js";
import { knownModel, type Price } from "./known-models.js";

/** Fields of a request's body. One that is null is left out. */
export type Params = Record<string, unknown>;

// These two shape `keyed`, so a change to either would lose stored answers.
/** They refuse a temperature, and rename the system message and the limit on a reply. */
const OPENAI_REASONING = /^(o\d|gpt-[5-9](?!.*-chat))/;
const REASONS_FIRST =
  /reason|think|-r1|qwq|qwen3|glm-(4\.[5-9]|[5-9])|deepseek-(flash|v[4-9])|gpt-oss/i;

// For models that are newer than the table, or behind a proxy.
const NO_TEMPERATURE = /claude-[a-z]+-([5-9]|4[-.][7-9])|gemini-[3-9]|\/(o\d|gpt-[5-9])/;
const NEWER_REASONER = /claude-[a-z]+-[5-9]|gemini-[3-9]/;
const TOOLS_WITHOUT_REASONING = /^gpt-(5\.[6-9]|[6-9])/;
/** DashScope lets these think only in a streamed reply, and they think by default. */
const OPEN_QWEN3 = /^qwen:qwen3-[\d.]+b(-a\d+b)?$/;

/** Any other, such as "priority", costs more than the table says. */
const STANDARD_TIERS = new Set<unknown>(["auto", "default", "standard", "standard_only"]);
const LIMITS = ["max_tokens", "max_completion_tokens"];
/** Assumed for one reply, by `reasoning_effort`, until the store has real replies. */
const REASONING_TOKENS: Record<string, number> = {
  none: 0,
  minimal: 100,
  low: 500,
  medium: 1_500,
  high: 4_000,
  xhigh: 8_000,
  max: 8_000,
};

/** What is sent to a named model, beside the question. */
export function modelParameters(settings: ModelSettings, model: string) {
  const { name, params = {} } = settings;
  const facts = knownModel(name);
  const namedAsReasoning = OPENAI_REASONING.test(model);
  const usualLimit = namedAsReasoning || REASONS_FIRST.test(model) ? 16_000 : 4_000;
  const { service_tier: _tier, ...shaping } = params;
  // What was asked for, and nothing from the table, so that renewing it changes no cache key.
  const keyed = {
    temperature: settings.temperature ?? (namedAsReasoning ? undefined : 0.2),
    [LIMITS[Number(namedAsReasoning)]!]: settings.maxTokens ?? usualLimit,
    ...shaping,
  };

  const openAiStyle = namedAsReasoning || (/^(openai|azure):/.test(name) && facts?.reasons);
  const claudeThinks = name.startsWith("anthropic:") && expectedReasoning(name, params) > 0;
  const noTemperature =
    openAiStyle || claudeThinks || facts?.refusesTemperature || NO_TEMPERATURE.test(model);
  const always: Params = {
    temperature: settings.temperature ?? (noTemperature ? null : 0.2),
    ...(OPEN_QWEN3.test(name) && { enable_thinking: false }),
    ...(settings.flex && { service_tier: "flex" }),
    ...params,
  };
  const flex = always.service_tier === "flex";
  const standard = STANDARD_TIERS.has(always.service_tier ?? "auto");
  const needsNoEffort = facts ? facts.canSkipReasoning : TOOLS_WITHOUT_REASONING.test(model);
  const withTools = openAiStyle && needsNoEffort ? { reasoning_effort: "none", ...always } : always;

  const reasoningTokens = expectedReasoning(name, always);
  const given = LIMITS.find((limit) => typeof params[limit] === "number");
  const limitName = given ?? LIMITS[Number(Boolean(openAiStyle) || name.startsWith("azure:"))]!;
  const chosen = limitName in params ? (params[limitName] as number | null) : settings.maxTokens;
  return {
    keyed,
    /** For one request: whether it offers tools, and the limit on its reply. */
    sent: (tools: boolean, maxTokens: number | null): Params => ({
      [limitName]: maxTokens,
      ...(tools ? withTools : always),
    }),
    maxTokens: chosen !== undefined ? chosen : reasoningTokens > 0 ? 16_000 : usualLimit,
    // A budget for thinking must stay below the limit.
    fitsLimit: chosen === undefined && !params.thinking,
    reasoningTokens,
    systemRole: openAiStyle ? "developer" : "system",
    flex,
    price: flex ? flexPrice(settings) : standard ? priceOf(settings) : (settings.price ?? null),
  };
}

/** The tokens that a model is expected to spend on reasoning before one reply. */
export function expectedReasoning(label: string, params: Params = {}): number {
  const { reasoning_effort, reasoning, output_config, thinking, enable_thinking } = params;
  if (enable_thinking === false || Object(thinking).type === "disabled") return 0;
  const effort = reasoning_effort ?? Object(reasoning ?? output_config).effort;
  const model = label.replace(/^[^:]*:(.*\/)?/, "");
  const byName = [OPENAI_REASONING, REASONS_FIRST, NEWER_REASONER].some((each) => each.test(model));
  const reasons = thinking || enable_thinking || (knownModel(label)?.reasons ?? byName);
  return REASONING_TOKENS[effort] ?? (reasons ? REASONING_TOKENS.medium! : 0);
}

/** Half the table's price. A price that the user gave is taken as it is. */
function flexPrice(settings: ModelSettings): Price | null {
  const { name, flex, price } = settings;
  const facts = knownModel(name);
  const offered = /^(openai|azure|google|openrouter):/.test(name) && (!facts || facts.hasFlex);
  if (flex && !offered) {
    throw new InputError(
      `${name} has no flex processing. Leave --flex out or, in code, set \`flex\` on the models that have it.`,
    );
  }
  if (price || !facts?.hasFlex) return priceOf(settings);
  const { input, output, cacheRead = input, cacheWrite = input } = facts.price!;
  return {
    input: input / 2,
    output: output / 2,
    cacheRead: cacheRead / 2,
    cacheWrite: cacheWrite / 2,
  };
}
