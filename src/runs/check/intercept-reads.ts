import { AsyncLocalStorage } from "node:async_hooks";
import childProcess from "node:child_process";
import dgram from "node:dgram";
import fs from "node:fs";
import http from "node:http";
import { createRequire, syncBuiltinESMExports } from "node:module";
import net from "node:net";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import workerThreads from "node:worker_threads";

/** Told of each way in which code reaches outside the process. */
export interface ReadListener {
  /** Returns the path to use in this one's place. */
  file(path: string, use: "read" | "code" | "stat" | "list"): string;
  service(source: string, kind: string): void;
}

const listeners = new AsyncLocalStorage<ReadListener | undefined>();
const require = createRequire(import.meta.url);
const OWN_CODE = fileURLToPath(new URL("../../", import.meta.url));
const LOADER = /node:internal\/modules|node_modules.(jiti|tsx|vite)|load-team\.|module-digest\./;
const isLibrary = (path: string) => path.includes("node_modules") || path.includes(OWN_CODE);

/** Runs `work`, and all that it starts, under a listener. It needs `interceptReads` around it. */
export const listening = <Result>(listener: ReadListener, work: () => Result) =>
  listeners.run(listener, work);

let users = 0;
const undo: (() => void)[] = [];

/** Wraps Node's ways out of the process while `work` runs. Code with no listener is not affected. */
export async function interceptReads<Result>(work: () => Promise<Result>): Promise<Result> {
  if (users++ === 0) {
    wrapFiles();
    wrapServices();
    syncBuiltinESMExports();
  }
  try {
    return await work();
  } finally {
    if (--users === 0) for (const restore of undo.splice(0)) restore();
    syncBuiltinESMExports();
  }
}

/** Makes Node read a team's JSON or CommonJS file again at its next import. */
export const forgetModule = (path: string) => delete require.cache[path];

type Hook = (listener: ReadListener, args: unknown[], self: unknown) => void;

function wrap(owner: object, names: string[], hook: Hook): void {
  const before = (args: unknown[], self?: unknown) => {
    const listener = listeners.getStore();
    if (listener) listeners.run(undefined, hook, listener, args, self);
    return args;
  };
  for (const name of names) {
    const original: unknown = Reflect.get(owner, name);
    if (typeof original !== "function") continue;
    const wrapped = new Proxy(original, {
      apply: (target, self, args) => Reflect.apply(target, self, before(args, self)),
      construct: (target, args, derived) => Reflect.construct(target, before(args), derived),
    });
    Reflect.set(owner, name, wrapped);
    undo.push(() => Reflect.set(owner, name, original));
  }
}

function wrapFiles(): void {
  const readByJiti = new Set<string>();
  const onPath = (
    names: string[],
    use: "read" | "stat" | "list",
    reads?: (flags: unknown) => boolean,
  ) => {
    const hook: Hook = (listener, args) => {
      const [given, flags] = args;
      if (given === 0) listener.service("stdin", "stream");
      const named = typeof given === "string" || given instanceof URL || Buffer.isBuffer(given);
      if (!named || reads?.(flags) === false) return;
      const path = resolve(given instanceof URL ? fileURLToPath(given) : String(given));
      const frames = callers();
      const caller = frames.findIndex((frame) => !frame.includes("node:"));
      if (isLibrary(path) && (caller < 0 || isLibrary(frames[caller]!))) return;
      const loading = frames.slice(0, caller + 1 || undefined).some((frame) => LOADER.test(frame));
      if (loading && (use !== "read" || /^(package|[jt]sconfig)\.json$/.test(basename(path))))
        return;
      // jiti leaves a JavaScript helper to Node, which would keep it for good. If Node cannot find
      // it, jiti compiles it as it does TypeScript, afresh for each run.
      if (loading && /jiti/.test(frames[caller] ?? "")) readByJiti.add(path);
      if (
        readByJiti.has(path) &&
        /modules.esm.load:/.test(frames[0] ?? "") &&
        /\.m?js$/.test(path)
      ) {
        args[0] = `${path}.absent`;
        return;
      }
      const other = listener.file(path, loading && !path.endsWith(".json") ? "code" : use);
      if (other !== path) args[0] = other;
    };
    wrap(fs, [...names, ...names.map((name) => `${name}Sync`)], hook);
    wrap(fs.promises, names, hook);
  };
  const { O_WRONLY } = fs.constants;
  onPath(["readFile", "createReadStream", "openAsBlob", "copyFile", "cp"], "read");
  onPath(["open"], "read", (flags) =>
    typeof flags === "number"
      ? !(flags & O_WRONLY)
      : typeof flags !== "string" || /r|a\+/.test(flags),
  );
  onPath(["stat", "lstat", "exists", "access"], "stat");
  onPath(["readdir", "opendir"], "list");
}

function wrapServices(): void {
  // Only a program's name and a server's host are kept, since the rest may hold a key.
  const program = (listener: ReadListener, line: unknown) =>
    listener.service(basename(String(line).trim().split(/\s/)[0]!), "program");
  wrap(childProcess, ["spawnSync", "execSync", "execFileSync"], (to, [line]) => program(to, line));
  wrap(childProcess.ChildProcess.prototype, ["spawn"], (listener, [options]) => {
    const { file, args } = options as { file: string; args: string[] };
    program(listener, args[1] === "-c" ? args[2] : file);
  });
  wrap(workerThreads, ["Worker"], (listener) => {
    const trains = callers().some((frame) => frame.includes(OWN_CODE) && /forecast/.test(frame));
    if (!trains) listener.service("worker", "worker thread");
  });
  wrap(process, ["dlopen"], (to, [, path]) => to.service(basename(String(path)), "native module"));

  const server = (listener: ReadListener, { host, port, path }: Address) =>
    listener.service(port ? [host ?? "localhost", port].join(":") : String(path), "server");
  wrap(net.Socket.prototype, ["connect"], (listener, args) => {
    const [first, host] = args.flat();
    const address = {
      port: Number(first),
      path: first,
      host: typeof host === "string" ? host : null,
    };
    server(listener, typeof first === "object" ? { ...first } : address);
  });
  // A connection that is kept alive is not opened again.
  wrap(http.Agent.prototype, ["addRequest"], (to, [, options]) =>
    server(to, { ...(options as object) }),
  );
  wrap(globalThis, ["fetch"], (listener, [input]) => {
    const url = URL.parse(input instanceof Request ? input.url : String(input));
    const port = url?.port || (url?.protocol === "http:" ? 80 : 443);
    if (url?.hostname) server(listener, { host: url.hostname, port });
  });
  wrap(dgram.Socket.prototype, ["send", "bind"], (listener) => listener.service("udp", "socket"));

  // SQLite reads its files natively, from modules that may be loaded already.
  const loaded = Object.keys(require.cache).filter((id) =>
    /better-sqlite3.lib.database\.js$/.test(id),
  );
  for (const id of ["libsql", "libsql/promise", ...loaded]) {
    wrap(require(id).prototype, ["prepare", "exec"], (listener, [sql], database) => {
      const files = (database as Sqlite).prepare("PRAGMA database_list").all?.() ?? [{ file: id }];
      const attached = /\battach\b[^']*'([^']+)'/i.exec(String(sql))?.[1];
      for (const file of [attached, ...files.map((each) => each.file)]) {
        if (file) listener.service(file, "database");
      }
    });
  }
}

interface Address {
  host?: string | null;
  port?: string | number;
  path?: unknown;
}

interface Sqlite {
  prepare(sql: string): { all?(): { file: string }[] };
}

/** The stack, innermost first, without this file's own frames. */
function callers(): string[] {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 40;
  const { stack = "" } = new Error();
  Error.stackTraceLimit = limit;
  return stack
    .split("\n")
    .filter((line) => /:\d+/.test(line) && !/intercept-reads|async_/.test(line));
}
