import type { RunnableConfig } from "@langchain/core/runnables";
import type { AIMessage, BaseMessageLike } from "@langchain/core/messages";
import type { ModelSettings } from "../model-choice.js";
import type { Price } from "./known-models.js";
import type { ChatInput, OutputMethod } from "../structured-output/output-method.js";
import type { Redact } from "./secrets.js";

export type InvokeOptions = Omit<ChatInput, "messages"> & { maxTokens?: number };

export type Invoke = (
  messages: BaseMessageLike[],
  options: InvokeOptions & RunnableConfig,
) => Promise<AIMessage>;

/** Another way to reach a named model than from this process. */
export type Relay = (settings: ModelSettings, identity: string) => Endpoint["connect"];

/** A model choice, checked and ready to be called. */
export interface Endpoint {
  label: string;
  /** A hash of the address and of every setting that shapes an answer, and of no secret. */
  identity: string;
  price: Price | null;
  maxTokens: number | null;
  /** A request may set a lower limit on its reply, since the user chose none. */
  fitsLimit?: boolean;
  /** What it is expected to spend on reasoning before one reply. */
  reasoningTokens: number;
  flex?: boolean;
  methods: readonly OutputMethod[];
  /** The server itself shows a response format to the model, so the prompt need not. */
  showsSchema: boolean;
  /** Its response format refuses a record, or allows it no entries. */
  closesObjects: boolean;
  takesTools: boolean;
  /** What to look at when the server refuses the credentials. */
  keySource: string;
  redact: { error: Redact; reply: Redact };
  /** Loads the client, which a dry or fully cached run never needs. */
  connect(timeoutMs: number): Promise<Invoke>;
}
