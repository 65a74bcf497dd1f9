import { messageOf, TradegraphError } from "../../errors.js";
import { retryAfterMs } from "../../retry-after-ms.js";
import type { Failure, ModelResponse } from "../pipeline.js";
import type { Endpoint } from "./endpoint.js";
import { withdrawalNotice } from "./known-models.js";
import type { Redact } from "./secrets.js";

// In the words of OpenAI, Azure, Anthropic, Google, Bedrock, Cohere, Ollama, DeepSeek, Qwen and GLM.
const ENDING_FIELD = /^(native_)?(finish|stop|done)_?reason$/i;
const CUT = /^(length|max_tokens|max_output_tokens|model_context_window_exceeded)$/i;
const REFUSED =
  /^(refusal|content_filter|guardrail_intervened|sensitive|safety|recitation|blocklist|prohibited_content|spii|error_toxic)/i;

// test/models/provider-errors.ts has the errors that these come from. The numbers are GLM's codes.
const ABOUT_FORMAT = /schema|response_format|tool|function.call|json|grammar/i;
const UNSUPPORTED = /(not|n't|endpoints found that) support|unsupported|requires|not implemented/i;
const TOO_LONG =
  /context.(length|size|window)|too long|input token count|range of input length|\(1261\)/i;
const FILTERED =
  /content.?(filter|management|policy|exists risk|blocked)|prompt.?blocked|blocked due to|data.?inspection|was flagged|\(1301\)/i;
const NOT_CONNECTED = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|bad port/;
const NO_CREDIT =
  /insufficient.(quota|balance)|credit.balance|no credits|credits are depleted|billing_not_active|arrearage|\(1113\)/i;
/** A limit that lasts for hours or more, though it often comes with the status of a rate limit. */
const NO_QUOTA =
  /(spend|usage|hard|key).limit.(exceeded|reached)|spending cap|API usage limits|exceeded_current_quota|FreeTierOnly|per-?day/i;
/** Google says so with HTTP 400, as most providers but OpenAI do of a model that they lack. */
const WRONG_KEY = /API key not valid|valid API key|API key expired/i;
const NO_MODEL =
  /not a valid model|model.not.(exist|found)|unknown.model|supported API model names|\(1211\)/i;
/** Qwen calls its limit on tokens a minute `insufficient_quota`, and only this link says which. */
const TOKEN_RATE = /#token-limit/;
/** One request exceeds OpenAI's limit on tokens a minute, so no wait would help. */
const OVER_RATE = /Request too large/;
/** OpenAI and its client may give an error in place of a reply that was cut off. */
const RAN_OUT = /(output|length) limit was reached/;

const CUT_OFF: Failure = {
  kind: "invalid",
  detail: "it was cut off at the limit on its length",
  cut: true,
};

/** What a reply's metadata says is wrong with it, if anything. */
export function diagnoseEnding(
  metadata: Record<string, unknown>,
  { raw, outputTokens }: Pick<ModelResponse, "raw" | "outputTokens">,
): Failure | undefined {
  const endings = [
    ...Object.keys(metadata).map((field) => ENDING_FIELD.test(field) && metadata[field]),
    Object(metadata.incomplete_details).reason,
    metadata.refusal && "refusal",
  ].filter((ending) => typeof ending === "string");
  const refused = endings.find((ending) => REFUSED.test(ending));
  if (refused) return { kind: "refusal", detail: `(${refused}) ${raw}` };
  if (!endings.some((ending) => CUT.test(ending))) return undefined;
  return { ...CUT_OFF, detail: `${CUT_OFF.detail}, after ${outputTokens} tokens` };
}

/** A failure that was sorted out where the request was made. */
export class DiagnosedError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.detail);
  }
}

/** Sorts out what a chat model threw. Clients agree on `status` and `headers`, as fetch has them. */
export function diagnoseError(error: unknown, redact: Redact): Failure {
  if (error instanceof DiagnosedError) return error.failure;
  const thrown: Record<string, unknown> = Object(error);
  // Ollama's client says `status_code`.
  const { status = thrown.status_code, headers, cause, name, code, type } = thrown;
  // fetch says only "fetch failed", and with several addresses its cause has only a code.
  const why = cause instanceof Error && (cause.message || Reflect.get(cause, "code"));
  const said = messageOf(error) + (why ? `: ${why}` : "");
  const http = typeof status === "number" ? status : undefined;
  const labels = [name, code, type].filter((label) => typeof label === "string");
  // ChatGoogleGenerativeAI throws in place of an empty reply, and says why it is empty.
  const ending = thrown.blockReason ? "refusal" : String(thrown.finishReason);
  if (RAN_OUT.test(said) || CUT.test(ending)) return CUT_OFF;
  // Google sends no Retry-After, and gives the wait in words.
  const toldToWait = Number(/retry in ([\d.]+)s/.exec(said)?.[1]) * 1000 || undefined;
  return {
    kind: REFUSED.test(ending) ? "refusal" : kindOf(http, [said, ...labels].join(" ")),
    detail: oneLine(`${http ? `HTTP ${http} ` : ""}${redact(said)}`),
    retryAfterMs: (headers instanceof Headers ? retryAfterMs(headers) : undefined) ?? toldToWait,
    unsupported: UNSUPPORTED.test(said),
  };
}

function kindOf(status: number | undefined, text: string): Failure["kind"] {
  if (status === 403 && FILTERED.test(text)) return "refusal";
  if (status === 401 || (status === 400 && WRONG_KEY.test(text))) return "key";
  if ((status === 400 || status === 403) && NO_MODEL.test(text)) return "fatal";
  if (TOKEN_RATE.test(text)) return "busy";
  if (status === 402 || NO_CREDIT.test(text) || NO_QUOTA.test(text)) return "credit";
  if (status === 403) return "key";
  if (status === 429) return OVER_RATE.test(text) ? "too-long" : "busy";
  if ((status ?? 0) <= 500) {
    if (FILTERED.test(text)) return "refusal";
    if (status === 413 || TOO_LONG.test(text)) return "too-long";
  }
  if (status === 400 || status === 422) return ABOUT_FORMAT.test(text) ? "format" : "rejected";
  if (ABOUT_FORMAT.test(text) && UNSUPPORTED.test(text)) return "format";
  if (status === undefined) return NOT_CONNECTED.test(text) ? "unreachable" : "silence";
  return status >= 500 || status === 408 || status === 409 ? "server" : "fatal";
}

/** Why one question has no answer, for the user. */
export function describeFailure(agent: string, { label }: Endpoint, failure: Failure): string {
  const { kind, detail, cut } = failure;
  if (kind === "refusal") return `${label} refused to answer ${agent}: ${oneLine(detail)}`;
  const remedy = cut ? " (finish reason: length; raise the model's maxTokens)" : "";
  return `${agent} got no ${kind === "invalid" ? "usable " : ""}reply from ${label}: ${detail}${remedy}`;
}

/** The error that stops the run, if no other request could succeed either. */
export function fatalError({ kind, detail }: Failure, { label, keySource }: Endpoint) {
  const check = (remedy: string) => `${label} refused the request. Check ${remedy}. (${detail})`;
  if (kind === "key") return new TradegraphError(check(keySource));
  if (kind === "fatal") {
    const advice = [check("the model's name and the base URL"), withdrawalNotice(label)];
    return new TradegraphError(advice.filter(Boolean).join(" "));
  }
  if (kind !== "credit") return undefined;
  return new CreditError(
    `${check("your credit and your limits on spending and use")} Every answer is stored: run it again to go on.`,
  );
}

/** It stops the run at once, so the total is known only when the requests in flight have ended. */
export class CreditError extends TradegraphError {
  readonly #message = this.message;

  addTotal(cost: number | null): void {
    if (cost) this.message = `${this.#message} This run spent $${cost.toFixed(4)}.`;
  }
}

/** A terminal obeys control characters. */
const oneLine = (text: string) =>
  text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .slice(0, 500)
    .trim();
