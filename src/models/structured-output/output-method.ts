import type { Message, ModelRequest, ToolDefinition } from "../pipeline.js";
import type { Endpoint } from "../providers/endpoint.js";
import { mapSchema } from "./map-schema.js";
import type { JsonSchema } from "./output-schema.js";

/** The ways to ask for JSON, most reliable first. */
export const OUTPUT_METHODS = ["json-schema", "tool", "json-mode", "prompt"] as const;
export type OutputMethod = (typeof OUTPUT_METHODS)[number];

export const ANSWER_TOOL = "submit_answer";

/** What a chat model is invoked with. The names are those of LangChain's call options. */
export interface ChatInput {
  messages: Message[];
  tools?: ToolDefinition[];
  tool_choice?: string;
  response_format?:
    | { type: "json_object" }
    | { type: "json_schema"; json_schema: { name: string; schema: JsonSchema; strict: boolean } };
}

export function chatInput(request: ModelRequest, { showsSchema }: Endpoint): ChatInput {
  const { messages, method, tools } = request;
  const schema = request.output.jsonSchema;
  // A response format would stop many servers from calling any tool.
  if (tools.length > 0) {
    const ending = `\n\nGive your final answer by calling ${ANSWER_TOOL}.`;
    return {
      messages: withSystem(request, (text) => text + ending),
      tools: [...tools, submit(schema)],
    };
  }
  switch (method) {
    case "json-schema":
      return {
        messages: showsSchema ? messages : schemaInPrompt(request),
        response_format: {
          type: "json_schema",
          json_schema: { name: "answer", ...strictForm(schema) },
        },
      };
    case "tool":
      return { messages, tools: [submit(schema)], tool_choice: ANSWER_TOOL };
    case "json-mode":
      return { messages: schemaInPrompt(request), response_format: { type: "json_object" } };
    case "prompt":
      return { messages: schemaInPrompt(request) };
  }
}

/** In the system message, so that all the static text comes first and prefix caches hit. */
export const systemWithSchema = (system: string, schema: JsonSchema) =>
  `${system}\n\nAnswer with one JSON object that fits this JSON Schema:\n${JSON.stringify(schema)}`;

const schemaInPrompt = (request: ModelRequest) =>
  withSystem(request, (text) => systemWithSchema(text, request.output.jsonSchema));

const withSystem = ({ messages }: ModelRequest, change: (text: string) => string) =>
  messages.map((each) => (each.role === "system" ? { ...each, text: change(each.text) } : each));

/** All that the model is shown, and so all that is billed as input. */
export function promptText(request: ModelRequest, endpoint: Endpoint): string {
  const { messages, tools, response_format } = chatInput(request, endpoint);
  const parts = messages.map((each) => {
    const { toolCalls, reasoning = "" } = each.role === "assistant" ? each : {};
    return `${each.role}: ${reasoning}${each.text}${JSON.stringify(toolCalls) ?? ""}`;
  });
  return [
    ...parts,
    JSON.stringify(tools ?? (endpoint.showsSchema ? response_format : undefined)),
  ].join("\n");
}

function submit(parameters: JsonSchema): ToolDefinition {
  const description = "Give your final answer.";
  return { type: "function", function: { name: ANSWER_TOOL, description, parameters } };
}

/** Whether a schema has an object whose names the model chooses, as a record has. */
export function hasOpenObject(node: unknown): boolean {
  if (typeof node !== "object" || node === null) return false;
  const { type, additionalProperties } = node as JsonSchema;
  if (type === "object" && additionalProperties !== false) return true;
  return Object.values(node).some(hasOpenObject);
}

/** Strict mode refuses `default`. The reply's check still applies it. */
function strictForm(schema: JsonSchema) {
  if (!isStrict(schema)) return { schema, strict: false };
  return { schema: mapSchema(schema, ({ default: _default, ...node }) => node), strict: true };
}

/** OpenAI's strict mode takes only closed objects whose fields are all required, and no oneOf. */
function isStrict(node: unknown): boolean {
  if (typeof node !== "object" || node === null) return true;
  const { type, properties, required, additionalProperties } = node as JsonSchema;
  if ("oneOf" in node || "allOf" in node || "prefixItems" in node) return false;
  if (type === "object") {
    const requiredCount = Array.isArray(required) ? required.length : 0;
    if (additionalProperties !== false) return false;
    if (requiredCount < Object.keys(properties ?? {}).length) return false;
  }
  return Object.values(node).every(isStrict);
}
