import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { scratchFolder } from "../support/run-cli.js";
import { anchorsOf, blocksOf, linksOf, pages, proseOf } from "./pages.js";

describe("the manual", () => {
  it("has code that compiles against the built package, as do the template and the examples", () => {
    // Inside the checkout, so that "tradegraph" resolves to this package.
    const folder = ".tradegraph/docs";
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    for (const { path, text } of pages) {
      blocksOf(text, "ts").forEach((code, i) =>
        writeFileSync(
          join(folder, `${path.replace(/\W/g, "-")}-${i + 1}.ts`),
          `${code}\nexport {};`,
        ),
      );
    }
    const config = {
      extends: "../../template/tsconfig.json",
      compilerOptions: { types: ["node"] },
      include: [".", "../../template", "../../examples", "../../test/docs/types.ts"],
    };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
    expect(readdirSync(folder).length).toBeGreaterThan(10);
    const tsc = spawnSync("npx", ["tsc", "-p", folder], { encoding: "utf8" });
    expect([tsc.stdout, tsc.status]).toEqual(["", 0]);
  });

  it("links only to files and headings that exist", () => {
    const broken = pages.flatMap(linksOf).filter(({ target, anchor }) => {
      if (!existsSync(target)) return true;
      return anchor !== undefined && !anchorsOf(readFileSync(target, "utf8")).includes(anchor);
    });
    expect(broken).toEqual([]);
  });

  it("is in the package, with every file that it links to", () => {
    const needed = new Set(
      pages.flatMap((page) => [page.path, ...linksOf(page).map(({ target }) => target)]),
    );
    // A copy with no scripts, since npm 10 would rebuild `dist` under the other tests.
    const cwd = scratchFolder();
    for (const path of needed) cpSync(path, join(cwd, path));
    const { name, version, files } = JSON.parse(readFileSync("package.json", "utf8"));
    writeFileSync(join(cwd, "package.json"), JSON.stringify({ name, version, files }));
    const pack = spawnSync("npm", ["pack", "--dry-run", "--json"], { cwd, encoding: "utf8" });
    const shipped = JSON.parse(pack.stdout)[0].files.map(({ path }) => path);
    expect([...needed].filter((path) => !shipped.includes(path))).toEqual([]);
  });

  it("names only source files that exist", () => {
    const missing = pages.flatMap(({ text }) =>
      Array.from(proseOf(text).matchAll(/[` ]([\w-]+\/[\w/-]+\.ts)\b/g), ([, file]) => file).filter(
        (file) => !existsSync(file) && !existsSync(join("src", file)),
      ),
    );
    expect(missing).toEqual([]);
  });

  it("lists every page in the README", () => {
    const readme = readFileSync("README.md", "utf8");
    const unlisted = pages.filter(({ path }) => path.startsWith("docs/") && !readme.includes(path));
    expect(unlisted.map(({ path }) => path)).toEqual([]);
  });

  it("names every export, command and flag", async () => {
    const entries = await Promise.all([
      import("../../src/index.js"),
      import("../../src/shapley/index.js"),
      import("../../src/prompts/index.js"),
      import("../../src/testing/index.js"),
    ]);
    const api = readFileSync("docs/api.md", "utf8");
    const names = entries.flatMap((entry) => Object.keys(entry));
    expect(names.filter((name) => !api.includes(`\`${name}\``))).toEqual([]);

    const cli = readFileSync("docs/cli.md", "utf8");
    const wordsOf = (command) => [
      command.name(),
      ...command.options.map(({ long }) => long),
      ...command.commands.flatMap(wordsOf),
    ];
    const isNamed = (word) => new RegExp(`[\` ]${word}[\` ]`).test(cli);
    expect([...new Set(wordsOf(createProgram()))].filter((word) => !isNamed(word))).toEqual([]);
  });

  it("shows only commands and flags that the CLI has", () => {
    const lines = pages
      .flatMap(({ text }) => blocksOf(text, "sh"))
      .join("\n")
      .replaceAll("\\\n", " ");
    const unknown = Array.from(lines.matchAll(/\btradegraph ([a-z][^#|>\n]*)/g)).flatMap(
      ([line, rest]) => {
        const words = rest.trim().split(/\s+/);
        let command = createProgram();
        for (const word of words)
          command = command.commands.find((each) => each.name() === word) ?? command;
        const known = [
          "--help",
          ...[command, command.parent].flatMap((each) => each?.options.map(({ long }) => long)),
        ];
        const strange = words.filter((word) => /^--\w/.test(word) && !known.includes(word));
        return !command.parent || strange.length > 0 ? [line] : [];
      },
    );
    expect(unknown).toEqual([]);
  });
});
