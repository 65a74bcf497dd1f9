import { AsyncLocalStorage } from "node:async_hooks";
import type { BaseMessage } from "@langchain/core/messages";
import type { BaseStore, PutOperation } from "@langchain/langgraph";
import type { Spending } from "../../../models/limits/usage-meter.js";
import type { ModelCalls } from "../models/model-calls.js";
import type { Pregel } from "./langgraph-internals.js";
import type { Ask } from "./node-memo.js";
import type { StoreCopy } from "./store-copy.js";

/** What happened in a run, in order. A node that is answered from memory repeats its events. */
export type TraceEvent =
  | { kind: "node"; node: string; state: unknown; update: unknown }
  | ModelEvent
  | { kind: "tool"; node: string; tool: string; player: string | undefined }
  | { kind: "prompt"; node: string; name: string }
  | { kind: "graph"; prefix: string; graph: Pregel }
  | { kind: "route"; edge: string; to: string[]; sends: boolean }
  | { kind: "step"; step: number }
  | { kind: "lookup"; tool: string; absent: boolean }
  | { kind: "read"; store: BaseStore }
  | { kind: "write"; store: BaseStore; put: PutOperation }
  | { kind: "cut" };

export interface ModelEvent {
  kind: "model";
  node: string;
  messages: BaseMessage[];
  /** The names of the tools that were offered. */
  tools: string[];
  reply: BaseMessage;
  spending: Spending;
  /** The question, and which asking of it in the run this was. */
  sample: string;
}

/** What is taken out of the graph for one run. */
export interface Mask {
  nodes: ReadonlySet<string>;
  tools: ReadonlySet<string>;
  /** Which of its branches an edge takes when the node that decides it is absent. */
  choose: (edge: string, branches: string[]) => string;
  /** Loops take their exits from this step on. */
  maxSteps: number;
}

/** One run of the graph on one input. */
export interface RunScope {
  models: ModelCalls;
  ask: Ask;
  mask: Mask | undefined;
  /** The players that tools belong to. */
  toolPlayers: ReadonlyMap<string, string>;
  replicate: number;
  samples: Set<string>;
  stores: Map<BaseStore, StoreCopy>;
  /** Runs a graph that starts inside this run. */
  stream: (graph: Pregel, original: Pregel["_streamIterator"]) => Pregel["_streamIterator"];
  /** Ends the run. A throw would not, since a retry policy or an error handler may swallow it. */
  abort: (reason: unknown) => void;
}

/** Where in a run the current code is. */
export interface CallScope {
  run: RunScope;
  /** The node, task or tool that is charged for model calls. */
  node: string;
  /** A graph that starts here has its nodes credited one by one. */
  open: boolean;
  /** The run's trace, then those of the nodes that are being memoised. */
  traces: TraceEvent[][];
}

export const scopes = new AsyncLocalStorage<CallScope | undefined>();

export function record({ traces }: CallScope, event: TraceEvent): void {
  for (const trace of traces) trace.push(event);
}

/** A tool's name as seen from each opened subgraph that the scope is in, outermost first. */
export function toolPaths({ node }: CallScope, tool: string): string[] {
  return node.split("/").map((_, depth, parts) => [...parts.slice(0, depth), tool].join("/"));
}

/** It is recorded, since a node's answer holds only for coalitions that agree on what it looked up. */
export function isToolAbsent(scope: CallScope, name: string): boolean {
  return toolPaths(scope, name).some((tool) => {
    const absent = scope.run.mask?.tools.has(tool) ?? false;
    record(scope, { kind: "lookup", tool, absent });
    return absent;
  });
}
