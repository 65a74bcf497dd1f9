import { AIMessage, type BaseMessage, type ToolMessage } from "@langchain/core/messages";
import { defaultToolCallParser } from "@langchain/core/messages/tool";
import type { Connection, WireFormat } from "./http-chat-model.js";

/** How OpenRouter, GLM and DeepSeek say that they broke off through a fault of their own. */
const BROKEN_OFF = new Set(["error", "network_error", "insufficient_system_resource", "aborted"]);

/** OpenAI's API, which every provider but Anthropic has adopted. */
export const chatCompletions: WireFormat = {
  headers({ key, provider: { keyHeader } }) {
    if (!key) return {};
    return keyHeader ? { [keyHeader]: key } : { authorization: `Bearer ${key}` };
  },

  request(messages, options, connection) {
    const { tools, tool_choice: name, response_format } = options;
    return {
      model: connection.model,
      stream: false,
      tools,
      tool_choice: name && { type: "function", function: { name } },
      response_format,
      ...connection.params(options),
      messages: messages.map((message) => toWire(message, connection)),
    };
  },

  reply(body) {
    const { choices, usage, model, system_fingerprint, provider: routedTo } = Object(body);
    const { message, finish_reason, native_finish_reason } = choices?.[0] ?? {};
    if (!message && !finish_reason) return undefined;
    if (BROKEN_OFF.has(finish_reason)) throw new Error(`the server broke off (${finish_reason})`);
    // Ollama, vLLM and OpenRouter say `reasoning` where DeepSeek says `reasoning_content`.
    const { content, refusal, reasoning, reasoning_content, tool_calls: calls } = message ?? {};
    // A result must name its call, and some servers give a call no id.
    for (const [at, call] of calls?.entries() ?? []) call.id ||= `call_${at}`;
    const [tool_calls, invalid_tool_calls] = defaultToolCallParser(calls ?? []);
    // OpenRouter's price depends on where it routed the request, so it states the bill.
    const billed = routedTo && !usage?.is_byok ? usage?.cost : undefined;
    return new AIMessage({
      content: content ?? "",
      tool_calls,
      invalid_tool_calls,
      additional_kwargs: {
        refusal,
        reasoning_content: reasoning_content ?? reasoning,
        wire: message,
      },
      response_metadata: {
        model_name: model,
        system_fingerprint,
        finish_reason,
        native_finish_reason,
        usage,
        billed,
      },
      usage_metadata: usage && {
        input_tokens: usage.prompt_tokens,
        output_tokens: usage.completion_tokens,
        total_tokens: usage.total_tokens,
        input_token_details: {
          cache_read: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens,
          cache_creation: usage.prompt_tokens_details?.cache_write_tokens,
        },
      },
    });
  },
};

function toWire(message: BaseMessage, { systemRole, provider }: Connection) {
  const { type, content, additional_kwargs } = message;
  if (type === "tool") {
    return { role: "tool", content, tool_call_id: (message as ToolMessage).tool_call_id };
  }
  if (type !== "ai") return { role: type === "system" ? systemRole : "user", content };
  const calls = (message as AIMessage).tool_calls?.map(({ id, name, args }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const reasoning_content = additional_kwargs.reasoning_content ?? "";
  return {
    role: "assistant",
    content,
    ...(provider.wantsReasoningBack && calls?.length && { reasoning_content }),
    ...Object(additional_kwargs.wire),
    tool_calls: calls?.length ? (Object(additional_kwargs.wire).tool_calls ?? calls) : undefined,
  };
}
