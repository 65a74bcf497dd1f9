import { fingerprint } from "../../../fingerprint.js";
import { isDirective, isMessage } from "./langgraph-internals.js";

/** LangGraph stamps a random id like this on each message that comes without one. */
const RANDOM_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

const identities = new WeakMap<object, number>();
let identitiesGiven = 0;

/**
 * A key that two states share only if a node could not tell them apart but by their messages'
 * random ids, which are listed instead. JSON would not do: it loses Maps, NaN and private fields.
 */
export function stateKey(state: unknown): { key: string; messageIds: unknown[] } {
  const messageIds: unknown[] = [];
  const met = new Map<object, number>();

  function describe(value: unknown): unknown {
    if (typeof value === "function") return ["function", identityOf(value)];
    if (typeof value !== "object" || value === null) return [typeof value, String(value)];
    if (met.has(value)) return met.get(value);
    met.set(value, met.size);
    return [kindOf(value), contentsOf(value).map(describe)];
  }

  function contentsOf(value: object): unknown[] {
    if (Array.isArray(value)) return value;
    if (value instanceof Date) return [value.getTime()];
    if (value instanceof Map || value instanceof Set) return [...value];
    const fields = Object.entries(value);
    if (!isMessage(value)) return fields.flat();
    const { id } = value;
    const named = typeof id === "string" && !RANDOM_ID.test(id);
    if (!named) messageIds.push(id);
    return fields.filter(([name]) => name !== "lc_kwargs" && (named || name !== "id")).flat();
  }

  return { key: fingerprint(describe(state)), messageIds };
}

/** The same answer about the same messages under other ids. What names none is not copied. */
export function withIds(value: unknown, ids: ReadonlyMap<unknown, unknown>): unknown {
  const path = new Set<unknown>();
  function renamed(part: unknown): unknown {
    if (typeof part === "string") return ids.get(part) ?? part;
    if (typeof part !== "object" || part === null || path.has(part) || !isData(part)) return part;
    path.add(part);
    const changes = Object.entries(part).flatMap(([name, field]) => {
      const changed = renamed(field);
      return Object.is(changed, field) ? [] : [[name, changed]];
    });
    path.delete(part);
    if (changes.length === 0) return part;
    const blank = Array.isArray(part) ? [] : Object.create(Object.getPrototypeOf(part));
    return Object.assign(blank, part, Object.fromEntries(changes));
  }
  return renamed(value);
}

/** An instance of an unknown class may hold more than its fields show, so it equals only itself. */
function kindOf(value: object): string | number {
  const transparent =
    isData(value) || value instanceof Date || value instanceof Map || value instanceof Set;
  return transparent ? String(Object.getPrototypeOf(value)?.constructor.name) : identityOf(value);
}

function isData(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  const plain = prototype === null || Object.getPrototypeOf(prototype) === null;
  const isDocument = prototype?.constructor?.name === "Document" && "pageContent" in value;
  return plain || isDocument || Array.isArray(value) || isMessage(value) || isDirective(value);
}

function identityOf(value: object): number {
  if (!identities.has(value)) identities.set(value, identitiesGiven++);
  return identities.get(value)!;
}
