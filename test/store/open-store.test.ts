import { execFile } from "node:child_process";
import { chmodSync, copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import Database from "libsql";
import { expect, test } from "vitest";
import { TradegraphError } from "../../src/errors.js";
import { openStore } from "../../src/store/open-store.js";
import { scratchFolder } from "../support/run-cli.js";

const newPath = () => join(scratchFolder(), "store.db");
const insert = "INSERT INTO answers (key, answer) VALUES (?, ?)";
const count = (store) => store.get("SELECT count(*) AS n FROM answers").n;

/** A copy of the main file alone, which no connection holds open. */
function closedStore(change = (_store) => {}) {
  const [path, copy] = [newPath(), newPath()];
  const store = openStore(path);
  store.run(insert, "key", "answer");
  change(store);
  store.close();
  copyFileSync(path, copy);
  return copy;
}

function inAnotherProcess(code: string) {
  const module = new URL("../../dist/store/open-store.js", import.meta.url).href;
  const script = `import { openStore } from ${JSON.stringify(module)}; ${code}`;
  return promisify(execFile)(process.execPath, ["--input-type=module", "-e", script]);
}

test("a store is made on first use, folder and all, versioned and in WAL mode", () => {
  const store = openStore(join(scratchFolder(), "a", "b", "store.db"));
  expect(store.get("PRAGMA user_version")).toEqual({ user_version: 3 });
  expect(store.get("PRAGMA journal_mode")).toEqual({ journal_mode: "wal" });
});

test("a store of format 2 gains what it lacks, and keeps its rows", () => {
  const path = closedStore((store) => {
    store.run("DROP TABLE ledger_answers");
    store.run("PRAGMA user_version = 2");
  });
  const store = openStore(path);
  expect(store.all("SELECT * FROM ledger_answers")).toEqual([]);
  expect(count(store)).toBe(1);
});

test("once closed, the main file alone holds everything", () => {
  expect(count(openStore(closedStore()))).toBe(1);
});

test("a failed transaction is undone, and a nested one alone", () => {
  const store = openStore(":memory:");
  const clash = () => store.transaction(() => ["b", "a"].map((key) => store.run(insert, key, "")));
  store.transaction(() => {
    store.run(insert, "a", "");
    expect(clash).toThrow(/UNIQUE/);
  });
  expect(clash).toThrow(/UNIQUE/);
  expect(store.all("SELECT key FROM answers")).toEqual([{ key: "a" }]);
});

test("a value that SQLite cannot hold, or a closed store, is an error and not a crash", () => {
  const store = openStore(":memory:");
  expect(() => store.run(insert, "key", true)).toThrow(/boolean/);
  store.close();
  expect(() => store.transaction(() => {})).toThrow(/closed/);
});

test("processes that race to create stores and then write to them lose nothing", async () => {
  const folder = scratchFolder();
  const writer = `
    const start = ${Date.now() + 700};
    for (let file = 0; file < 10; file++) {
      await new Promise((go) => setTimeout(go, Math.max(0, start + 60 * file - Date.now())));
      const store = openStore(${JSON.stringify(folder)} + "/" + file);
      for (let n = 0; n < 50; n++) store.run("${insert}", process.pid + " " + n, "");
    }`;
  await Promise.all([writer, writer, writer].map(inAnotherProcess));
  for (let file = 0; file < 10; file++) expect(count(openStore(join(folder, `${file}`)))).toBe(150);
});

test("a write survives kill -9", async () => {
  const path = newPath();
  const killed = inAnotherProcess(
    `openStore(${JSON.stringify(path)}).run("${insert}", "a", ""); process.kill(process.pid, "SIGKILL")`,
  );
  await expect(killed).rejects.toMatchObject({ signal: "SIGKILL" });
  expect(count(openStore(path))).toBe(1);
});

function rewritten(path: string, change: (bytes: Buffer) => Buffer | string) {
  writeFileSync(path, change(readFileSync(path)));
  return path;
}

function foreignDatabase() {
  const path = newPath();
  new Database(path).exec("CREATE TABLE theirs (x)");
  return path;
}

test.for([
  ["a newer store", () => closedStore((store) => store.run("PRAGMA user_version = 99")), /Upgrade/],
  ["another program's database", foreignDatabase, /another program's/],
  ["a text file", () => rewritten(closedStore(), () => "date,close\n"), /not a tradegraph store/],
  ["a store cut short", () => rewritten(closedStore(), (b) => b.subarray(0, 5000)), /damaged/],
  ["a store with bad pages", () => rewritten(closedStore(), (b) => b.fill(7, 4096)), /damaged/],
])("%s gives a clear error and is left as it was", ([, make, message]) => {
  const path = make();
  const before = readFileSync(path);
  expect(() => count(openStore(path))).toThrow(TradegraphError);
  expect(() => count(openStore(path))).toThrow(message);
  expect(readFileSync(path).equals(before)).toBe(true);
});

test("a folder is refused", () => {
  expect(() => openStore(scratchFolder())).toThrow(/cannot be opened for writing/);
});

test("a read-only store is refused on opening", async () => {
  const path = closedStore();
  chmodSync(join(path, ".."), 0o777);
  chmodSync(path, 0o444);
  // Root may write to anything.
  const opened = inAnotherProcess(
    `if (process.getuid?.() === 0) process.setuid(65534); openStore(${JSON.stringify(path)})`,
  );
  await expect(opened).rejects.toThrow(/cannot be opened for writing/);
});

test("a full disk gives a clear error and keeps what was there", () => {
  const store = openStore(closedStore());
  store.get("PRAGMA max_page_count = 1");
  const grow = () => store.transaction(() => store.run(insert, "big", "x".repeat(100_000)));
  expect(grow).toThrow(/the disk is full/);
  expect(count(store)).toBe(1);
  store.get("PRAGMA max_page_count = 10000");
  grow();
  expect(count(store)).toBe(2);
});
