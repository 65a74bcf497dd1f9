import { BaseMessage } from "@langchain/core/messages";
import { diagnoseEnding } from "../../models/providers/diagnose-failure.js";
import { graphReflectorRequest } from "../../prompts/texts/graph-reflector-prompt.js";
import type { Reflection } from "./reflector.js";

/** The characters of cases in one brief, about 6,000 tokens. */
const ROOM = 24_000;
/** A case is shortened until this many like it would fit. */
const FEWEST_CASES = 3;
/** A longer text or list keeps its two ends. Each limit is tried in turn. */
const LIMITS = [1, 2, 4, 8, 16].map((part) => ({ text: 2_048 / part, items: 64 / part }));
/** A longer text is spelled out once in a case, though each turn of an agent reads it again. */
const SHORT_TEXT = 100;
const REJECTED_SHOWN = 3;

/** A reflection as JSON, and then the request: a small model would otherwise go on with the cases. */
export function briefOf({ name, prompt, cases, rejected }: Reflection): string {
  let used = 0;
  const shown = cases
    .map(shortened)
    .filter((json, at) => (used += json.length) <= ROOM || at === 0);
  const head = JSON.stringify({ name, prompt, didNotHelp: rejected.slice(-REJECTED_SHOWN) });
  return `${head.slice(0, -1)},"cases":[${shown.join()}]}\n\n${graphReflectorRequest(prompt)}`;
}

/**
 * What stands between a reply's last tags, which may hold others like them. A reply with no tags is
 * the prompt itself. It is null if the reply was cut off, and empty if the model refused.
 */
export function promptIn({ text, response_metadata }: BaseMessage): string | null {
  const failure = diagnoseEnding(response_metadata, { raw: text, outputTokens: 0 });
  if (failure) return failure.cut ? null : "";
  const tags = [...text.matchAll(/<prompt>|<\/prompt>/g)];
  const last = tags.pop();
  if (!last) return text.trim();
  if (last[0] === "<prompt>") return null;
  let depth = 1;
  const first = tags.findLast(([tag]) => (depth += tag === "<prompt>" ? -1 : 1) === 0);
  return text.slice(first ? first.index + first[0].length : 0, last.index).trim();
}

/** Messages lose their random ids, so that the same brief is the same stored question. */
export function said(message: BaseMessage) {
  const calls: { name: string; args: unknown }[] = Object(message).tool_calls ?? [];
  const toolCalls = calls.map(({ name, args }) => ({ name, args }));
  return { role: message.type, text: message.text, ...(calls.length > 0 && { toolCalls }) };
}

function shortened(value: unknown): string {
  let json = "";
  for (const limit of LIMITS) {
    json = toJson(value, limit);
    if (json.length <= ROOM / FEWEST_CASES) break;
  }
  return json;
}

function toJson(value: unknown, { text, items }: (typeof LIMITS)[number]): string {
  const spelled = new Set<string>();
  return JSON.stringify(value, function (this: Record<string, unknown>, key, given: unknown) {
    const original = this[key];
    if (BaseMessage.isInstance(original)) return said(original);
    if (typeof given === "bigint") return String(given);
    const part = given instanceof Map || given instanceof Set ? [...given] : given;
    if (Array.isArray(part) && part.length > items) {
      return [...part.slice(0, items / 2), "[...]", ...part.slice(-items / 2)];
    }
    if (typeof part !== "string" || part.length <= SHORT_TEXT) return part;
    if (spelled.has(part)) return `${part.slice(0, SHORT_TEXT / 2)} [as above]`;
    spelled.add(part);
    return part.length > text ? `${part.slice(0, text / 2)} [...] ${part.slice(-text / 2)}` : part;
  });
}
