// Errors in the shapes that users met. No hosted provider was called for them: each note says where
// the shape was seen. "Issue" is a public issue thread of that repository, and "quoted" means that
// public code or logs quote it. One that is "unconfirmed" was not checked against a real one.
// Messages are shortened, and their figures and ids are made up.

export type Outcome =
  | "retry" // it is sent again
  | "other method" // JSON is asked for in another way
  | "longer" // it is asked again as one that was cut off
  | "refused" // this question fails, and the run goes on
  | "too long" // likewise
  | "key" // the run stops, and names this cause
  | "model"
  | "credit"
  | "parameter";

export type ErrorCase = [what: string, status: number, body: unknown, outcome: Outcome];

const openAi = (message: string, code: string | null = null, type = "invalid_request_error") => ({
  error: { message, type, param: null, code },
});
const anthropic = (type: string, message: string) => ({
  type: "error",
  error: { type, message },
  request_id: "req_1",
});
const google = (code: number, status: string, message: string, details?: object[]) => ({
  error: { code, message, status, details },
});
const googleQuota = (quotaId: string) =>
  google(
    429,
    "RESOURCE_EXHAUSTED",
    "You exceeded your current quota, please check your plan and billing details.\nPlease retry in 0.01s.",
    [{ "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] }],
  );
const coded = (code: string | number, message: string, metadata?: object) => ({
  error: { code, message, metadata },
});
const relayed = (code: number, raw: unknown) =>
  coded(code, "Provider returned error", {
    raw: typeof raw === "string" ? raw : JSON.stringify(raw),
    provider_name: "Some Host",
  });

export const errors = {
  openai: [
    // Issue: TomFrankly/pipedream-notion-voice-notes.
    [
      "a rate limit",
      429,
      openAi(
        "Rate limit reached for m on requests per min. Please try again in 20s.",
        "rate_limit_exceeded",
        "requests",
      ),
      "retry",
    ],
    // Issue: Aider-AI/aider.
    [
      "one request over the rate limit",
      429,
      openAi(
        "Request too large for m on tokens per min (TPM): Limit 30000, Requested 36000.",
        "rate_limit_exceeded",
        "tokens",
      ),
      "too long",
    ],
    // Issue: chatanywhere/GPT_API_free.
    [
      "no quota",
      429,
      openAi(
        "You exceeded your current quota, please check your plan and billing details.",
        "insufficient_quota",
        "insufficient_quota",
      ),
      "credit",
    ],
    // Quoted, with and without a code.
    [
      "no credit",
      429,
      { error: { message: "You have no credits remaining.", type: null, code: null } },
      "credit",
    ],
    // Issue: Routstr/routstr-core.
    [
      "an unknown model",
      404,
      openAi("The model `m` does not exist or you do not have access to it.", "model_not_found"),
      "model",
    ],
    // Quoted.
    [
      "a model that the project may not use",
      403,
      openAi("Project `proj_1` does not have access to model `m`", "model_not_found"),
      "model",
    ],
    // Issue: webtimemachine/wtm2.
    [
      "a long prompt",
      400,
      openAi(
        "This model's maximum context length is 128000 tokens. However, your messages resulted in 200000 tokens.",
      ),
      "too long",
    ],
    // Issue: Kilo-Org/cloud.
    [
      "a value that it lacks",
      400,
      openAi("Unsupported value: 'reasoning_effort' does not support 'none' with this model."),
      "parameter",
    ],
    // Quoted.
    [
      "a reply that ran into its limit",
      400,
      openAi(
        "Could not finish the message because max_tokens or model output limit was reached. Please try again with higher max_tokens.",
      ),
      "longer",
    ],
    // Unconfirmed, as is the next.
    [
      "a wrong key",
      401,
      openAi("Incorrect API key provided: sk-ab***cd.", "invalid_api_key"),
      "key",
    ],
    [
      "an overload",
      503,
      openAi("The engine is currently overloaded, please try again later.", null, "server_error"),
      "retry",
    ],
  ],
  azure: [
    // Issue: vanderschaarlab/climb.
    [
      "a rate limit",
      429,
      coded(
        "429",
        "Requests to the ChatCompletions_Create Operation have exceeded token rate limit of your current OpenAI S0 pricing tier.",
      ),
      "retry",
    ],
    // Issue: microsoft/TinyTroupe.
    [
      "a filter",
      400,
      {
        error: {
          message:
            "The response was filtered due to the prompt triggering Azure OpenAI's content management policy.",
          type: null,
          param: "prompt",
          code: "content_filter",
          status: 400,
          innererror: { code: "ResponsibleAIPolicyViolation" },
        },
      },
      "refused",
    ],
    // Quoted, as is the next.
    [
      "an unknown deployment",
      404,
      coded("DeploymentNotFound", "The API deployment for this resource does not exist."),
      "model",
    ],
    ["an unknown model", 400, coded("unknown_model", "Unknown model: m"), "model"],
    // Unconfirmed.
    [
      "a wrong key",
      401,
      coded("401", "Access denied due to invalid subscription key or wrong API endpoint."),
      "key",
    ],
  ],
  anthropic: [
    // Issues: anthropics/claude-code.
    [
      "a rate limit",
      429,
      anthropic(
        "rate_limit_error",
        "This request would exceed your account's rate limit. Please try again later.",
      ),
      "retry",
    ],
    [
      "a filter",
      400,
      anthropic("invalid_request_error", "Output blocked by content filtering policy"),
      "refused",
    ],
    // Issue: sojohnnysaid/project-guide.
    [
      "a long prompt",
      400,
      anthropic("invalid_request_error", "prompt is too long: 208000 tokens > 200000 maximum"),
      "too long",
    ],
    // Issue: anthropics/anthropic-sdk-python.
    [
      "a large schema",
      400,
      anthropic(
        "invalid_request_error",
        "The compiled grammar is too large, which would cause performance issues.",
      ),
      "other method",
    ],
    // Quoted.
    [
      "a limit on spending",
      400,
      anthropic(
        "invalid_request_error",
        "You have reached your specified API usage limits. You will regain access on 2026-11-01 at 00:00 UTC.",
      ),
      "credit",
    ],
    // Quoted.
    [
      "no credit",
      400,
      anthropic(
        "invalid_request_error",
        "Your credit balance is too low to access the Anthropic API.",
      ),
      "credit",
    ],
    // Unconfirmed, as are the next two.
    ["an overload", 529, anthropic("overloaded_error", "Overloaded"), "retry"],
    ["a wrong key", 401, anthropic("authentication_error", "invalid x-api-key"), "key"],
    ["an unknown model", 404, anthropic("not_found_error", "model: m"), "model"],
    // Quoted.
    [
      "a temperature",
      400,
      anthropic("invalid_request_error", "`temperature` is deprecated for this model."),
      "parameter",
    ],
  ],
  google: [
    // Issues: google-gemini/gemini-cli and continuedev/continue. Only `quotaId` tells these two apart.
    [
      "a limit by the minute",
      429,
      googleQuota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier"),
      "retry",
    ],
    [
      "a limit by the day",
      429,
      googleQuota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"),
      "credit",
    ],
    // Issue: google-gemini/gemini-cli.
    [
      "a long prompt",
      400,
      google(
        400,
        "INVALID_ARGUMENT",
        "The input token count (1054000) exceeds the maximum number of tokens allowed (1048576).",
      ),
      "too long",
    ],
    // Issue: valentinfrlch/ha-llmvision.
    [
      "an unknown model",
      404,
      google(
        404,
        "NOT_FOUND",
        "models/m is not found for API version v1beta, or is not supported for generateContent.",
      ),
      "model",
    ],
    // Quoted, as is the next.
    [
      "no credit",
      429,
      google(429, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted."),
      "credit",
    ],
    [
      "a limit on spending",
      429,
      google(429, "RESOURCE_EXHAUSTED", "Your project has exceeded its monthly spending cap."),
      "credit",
    ],
    // Unconfirmed, as is the next.
    [
      "a wrong key",
      400,
      google(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key."),
      "key",
    ],
    [
      "an overload",
      503,
      google(503, "UNAVAILABLE", "The model is overloaded. Please try again later."),
      "retry",
    ],
  ],
  openrouter: [
    // Issue: open-webui/computer.
    [
      "its provider's rate limit",
      429,
      relayed(429, "m is temporarily rate-limited upstream. Please retry shortly."),
      "retry",
    ],
    // Issue: diegosouzapw/OmniRoute, for the way in which it wraps another provider's error.
    [
      "its provider's error for a long prompt",
      400,
      relayed(
        400,
        anthropic("invalid_request_error", "prompt is too long: 208000 tokens > 200000 maximum"),
      ),
      "too long",
    ],
    // Issue: zed-industries/zed.
    [
      "no provider for a forced tool",
      404,
      coded(404, "No endpoints found that support the provided 'tool_choice' value."),
      "other method",
    ],
    // Issue: babikov/doka-site.
    [
      "no credit",
      402,
      coded(402, "This request requires more credits, or fewer max_tokens.", {
        provider_name: null,
      }),
      "credit",
    ],
    // Issue: RooCodeInc/Roo-Code.
    [
      "a key's limit on spending",
      403,
      coded(403, "Key limit exceeded. Manage it using https://openrouter.ai/keys"),
      "credit",
    ],
    // Quoted.
    [
      "moderation",
      403,
      coded(403, 'm requires moderation on OpenAI. Your input was flagged for "violence".', {
        reasons: ["violence"],
      }),
      "refused",
    ],
    // Issue: maximhq/bifrost.
    [
      "a reply that broke off",
      200,
      {
        choices: [{ message: { content: '{"action' }, finish_reason: "error" }],
        usage: { prompt_tokens: null },
      },
      "retry",
    ],
    // Unconfirmed, as is the next.
    ["an error inside a 200", 200, coded(502, "Provider returned error"), "retry"],
    [
      "an error inside a choice",
      200,
      { choices: [{ finish_reason: "error", ...coded(403, "Your input was flagged.") }] },
      "refused",
    ],
    // Quoted.
    ["an unknown model", 400, coded(400, "m is not a valid model ID"), "model"],
  ],
  deepseek: [
    // Issue: deepseek-ai/DeepSeek-V3.
    [
      "a forced tool while it thinks",
      400,
      openAi("Thinking mode does not support this tool_choice", "invalid_request_error"),
      "other method",
    ],
    // Quoted, as are the next two.
    [
      "an unknown model",
      400,
      openAi(
        "The supported API model names are deepseek-flash, deepseek-v4-pro, but you passed m.",
        "invalid_request_error",
      ),
      "model",
    ],
    [
      "a wrong key",
      401,
      openAi(
        "Authentication Fails, Your api key: ****1234 is invalid",
        "invalid_request_error",
        "authentication_error",
      ),
      "key",
    ],
    ["a filter", 400, openAi("Content Exists Risk", "invalid_request_error"), "refused"],
    // Quoted.
    ["no credit", 402, openAi("Insufficient Balance"), "credit"],
  ],
  glm: [
    // Issue: kaitranntt/ccs.
    ["a rate limit", 429, coded("1302", "Rate limit reached for requests"), "retry"],
    // Issue: continuedev/continue.
    [
      "a limit of some hours",
      429,
      coded("1308", "Usage limit reached for 5 hour. Your limit will reset at 2026-08-27 21:00:00"),
      "credit",
    ],
    // Issue: esengine/DeepSeek-Reasonix.
    ["an unknown model", 400, coded("1211", "模型不存在，请检查模型代码。"), "model"],
    // Issue: zai-org/GLM-5.
    ["an empty 200", 200, { id: "", choices: null, usage: null }, "retry"],
    // Quoted.
    [
      "a filter",
      400,
      {
        contentFilter: [{ level: 1, role: "user" }],
        ...coded("1301", "系统检测到输入或生成内容可能包含不安全或敏感内容"),
      },
      "refused",
    ],
    // Quoted, as is the next.
    ["no credit", 429, coded("1113", "余额不足或无可用资源包,请充值。"), "credit"],
    ["a long prompt", 400, coded("1261", "Prompt exceeds max length"), "too long"],
  ],
  qwen: [
    // Issue: 666ghj/BettaFish.
    [
      "the end of the free tier",
      403,
      openAi(
        "The free tier of the model has been exhausted.",
        "AllocationQuota.FreeTierOnly",
        "AllocationQuota.FreeTierOnly",
      ),
      "credit",
    ],
    // Issue: tencentmusic/supersonic.
    [
      "arrears",
      400,
      openAi(
        "Access denied, please make sure your account is in good standing.",
        "Arrearage",
        "Arrearage",
      ),
      "credit",
    ],
    // Issue: presenton/presenton.
    [
      "JSON mode while it thinks",
      400,
      openAi(
        "<400> InternalError.Algo.InvalidParameter: Json mode response is not supported when enable_thinking is true",
        "invalid_parameter_error",
      ),
      "other method",
    ],
    // Quoted, as is the next.
    [
      "a limit on tokens a minute",
      429,
      openAi(
        "Allocated quota exceeded. For details, see: https://www.alibabacloud.com/help/en/model-studio/error-code#token-limit",
        "insufficient_quota",
        "insufficient_quota",
      ),
      "retry",
    ],
    [
      "a filter",
      400,
      openAi(
        "Input data may contain inappropriate content.",
        "data_inspection_failed",
        "data_inspection_failed",
      ),
      "refused",
    ],
  ],
  // Recorded from Ollama 0.24.
  ollama: [
    ["an unknown model", 404, openAi("model 'm' not found", null, "not_found_error"), "model"],
    ["an effort that the model lacks", 400, openAi('"m" does not support thinking'), "parameter"],
  ],
  ChatOllama: [
    ["an unknown model", 404, { error: "model 'm' not found" }, "model"],
    ["a long prompt", 400, { error: "the input length exceeds the context length" }, "too long"],
  ],
} satisfies Record<string, ErrorCase[]>;

/** Google's filter has one shape in its imitation of chat completions (quoted), and one in its own API. */
export const googleFilter = {
  google: { choices: [{ finish_reason: "content_filter: PROHIBITED_CONTENT", index: 0 }] },
  ChatGoogle: { promptFeedback: { blockReason: "PROHIBITED_CONTENT" } },
};

/** Issue: pipecat-ai/pipecat. */
export const toolsWithReasoning = openAi(
  "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. Please use /v1/responses instead.",
);
