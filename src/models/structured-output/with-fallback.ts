import { type Middleware, type ModelRequest, replied } from "../pipeline.js";
import { hasOpenObject } from "./output-method.js";

/** A server rejects a method before it writes any text, so one that it has kept this long is taken. */
const REJECTION_WAIT_MS = 2_000;

/** Finds the best way of asking for JSON that an endpoint takes, with one request at a time. */
export const withStructuredOutputFallback: Middleware = (next, { endpoint, cache }) => {
  const { methods, identity } = endpoint;
  let best = 0;
  let state: "unknown" | "presumed" | "proven" = "unknown";
  let probing: Promise<unknown> | undefined;

  async function tryMethods(request: ModelRequest, onSend?: () => void) {
    for (let at = best; ; at = Math.max(at + 1, best)) {
      onSend?.();
      const response = await next({ ...request, method: methods[at]! });
      if (replied(response)) {
        const news = state !== "proven" || at > best;
        state = "proven";
        best = Math.max(best, at);
        if (news) await cache.putMethod(identity, methods[best]!);
        return response;
      }
      // An unexplained rejection may be about the method only while no method has worked.
      const { kind } = response.failure!;
      const aboutMethod = kind === "format" || (kind === "rejected" && state !== "proven");
      if (!aboutMethod || at === methods.length - 1) return response;
      if (kind === "format") best = Math.max(best, at + 1);
    }
  }

  async function probe(request: ModelRequest, letOthersGo: () => void) {
    const presume = () => {
      if (state === "unknown") state = "presumed";
      letOthersGo();
    };
    const timer = setTimeout(presume, REJECTION_WAIT_MS);
    try {
      const stored = await cache.getMethod(identity);
      const at = methods.findIndex((method) => method === stored);
      best = Math.max(best, at);
      if (at >= 0) presume();
      return await tryMethods(request, () => timer.refresh());
    } finally {
      clearTimeout(timer);
      probing = undefined;
      letOthersGo();
    }
  }

  return async (request) => {
    // A request with tools is always asked one way, so it teaches nothing about methods.
    if (request.tools.length > 0) return next(request);
    if (endpoint.closesObjects && hasOpenObject(request.output.jsonSchema)) {
      return next({ ...request, method: "prompt" });
    }
    while (state === "unknown" && probing) await probing;
    if (state !== "unknown") return tryMethods(request);
    let letOthersGo!: () => void;
    probing = new Promise<void>((resolve) => (letOthersGo = resolve));
    return probe(request, letOthersGo);
  };
};
