import {
  BaseChatModel,
  type BaseChatModelCallOptions,
} from "@langchain/core/language_models/chat_models";
import type { AIMessage, BaseMessage } from "@langchain/core/messages";
import { jsonOrNothing } from "../structured-output/find-json.js";
import type { InvokeOptions } from "./endpoint.js";
import type { Params } from "./model-parameters.js";
import type { Provider } from "./providers.js";
import type { Redact } from "./secrets.js";

export interface Connection {
  url: URL;
  key: string;
  redact: Redact;
  providerName: string;
  provider: Provider;
  model: string;
  params(options: InvokeOptions): Params;
  systemRole: string;
  timeoutMs: number;
}

/** How one API spells a request and a reply. */
export interface WireFormat {
  headers(connection: Connection): Record<string, string>;
  /** A field that is null is left out. */
  request(messages: BaseMessage[], options: InvokeOptions, connection: Connection): Params;
  /** Undefined if the body is no reply. `additional_kwargs.wire` keeps what must be sent back. */
  reply(body: unknown): AIMessage | undefined;
}

type CallOptions = BaseChatModelCallOptions & InvokeOptions;

const MAX_REPLY_BYTES = 4 * 2 ** 20;
/** The longest that Node's own fetch waits for a reply to begin. */
const FETCH_PATIENCE_MS = 300_000;

/**
 * A named model, over a plain POST. The providers' clients throw away a reply that is cut, refused
 * or wrapped in prose, read a body of any size, and add headers from their environment variables
 * whatever the host. The URL and key are private, so no tracer sees them.
 */
export class HttpChatModel extends BaseChatModel<CallOptions> {
  readonly #connection: Connection;
  readonly #format: WireFormat;
  #patientFetch: Promise<typeof fetch> | undefined;

  constructor(connection: Connection, format: WireFormat) {
    super({});
    this.#connection = connection;
    this.#format = format;
  }

  _llmType(): string {
    return "http";
  }

  override getLsParams() {
    const { providerName, model } = this.#connection;
    return { ls_model_type: "chat" as const, ls_provider: providerName, ls_model_name: model };
  }

  override invocationParams(options: CallOptions = {}) {
    const { messages: _none, ...params } = this.#body([], options);
    return params;
  }

  async _generate(messages: BaseMessage[], options: CallOptions) {
    const { url, redact, timeoutMs } = this.#connection;
    const post =
      timeoutMs > FETCH_PATIENCE_MS ? await (this.#patientFetch ??= patientFetch()) : fetch;
    const response = await post(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...this.#format.headers(this.#connection) },
      body: JSON.stringify(this.#body(messages, options)),
      signal: options.signal,
      // On a redirect, fetch drops the Authorization header but no other that holds a key.
      redirect: this.#connection.provider.keyHeader ? "error" : "follow",
    });
    const message = this.#read(response, await boundedText(response), redact);
    return { generations: [{ text: message.text, message }] };
  }

  #body(messages: BaseMessage[], options: CallOptions): Params {
    const fields = Object.entries(this.#format.request(messages, options, this.#connection));
    return Object.fromEntries(fields.filter(([, value]) => value !== null));
  }

  /** An error is thrown with its `status` and `headers`, and redacted, since callbacks see it. */
  #read(response: Response, text: string, redact: Redact): AIMessage {
    const parsed = jsonOrNothing(text);
    // Google wraps its error in a list.
    const body = Object(parsed?.[0] ?? parsed);
    const error = Object(body.error ?? body.choices?.[0]?.error);
    const { message: said, type, details, metadata, code = details?.error_code } = error;
    // Only `raw` holds the reason of OpenRouter's provider, and only `details` names Google's quota.
    const more = metadata?.raw ?? (Array.isArray(details) && details);
    const parts = [
      said,
      typeof code === "string" && `(${code})`,
      more && (typeof more === "string" ? more : JSON.stringify(more)),
    ];
    const complaint = () =>
      redact(typeof said === "string" ? parts.filter(Boolean).join(" ") : text);
    // OpenRouter sends 200 before its provider has replied, and the real status in the body.
    const status = response.ok ? code : response.status;
    if (status >= 300 && status < 600) {
      const headers = new Headers([...response.headers]);
      throw Object.assign(new Error(complaint()), { status, type, headers });
    }
    const message = this.#format.reply(body);
    if (!message) throw new Error(`the reply is not a chat completion: ${complaint()}`);
    return message;
  }
}

async function patientFetch(): Promise<typeof fetch> {
  const undici = await import("undici");
  const dispatcher = new undici.Agent({ headersTimeout: 0, bodyTimeout: 0 });
  const post: typeof undici.fetch = (url, init) => undici.fetch(url, { ...init, dispatcher });
  return post as unknown as typeof fetch;
}

async function boundedText(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) throw new Error("the reply is larger than 4 MiB");
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
