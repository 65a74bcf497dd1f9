import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const pages = [
  "README.md",
  "CONTRIBUTING.md",
  "examples/README.md",
  ...readdirSync("docs").map((name) => `docs/${name}`),
]
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: readFileSync(path, "utf8") }));

const fence = /^```(\w*)\n(.*?)^```/gms;

export const fencesOf = (text: string) =>
  Array.from(text.matchAll(fence), ([, language, code]) => ({ language, code }));

export const blocksOf = (text: string, wanted: string) =>
  fencesOf(text).flatMap(({ language, code }) => (language === wanted ? [code] : []));

export const proseOf = (text: string) => text.replace(fence, "");

/** A page's links to files of the repository. */
export const linksOf = ({ path, text }: (typeof pages)[number]) =>
  Array.from(
    proseOf(text).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
    ([, file, anchor]) => ({
      from: path,
      target: file ? join(dirname(path), file) : path,
      anchor,
    }),
  );

/** The anchors that GitHub gives a page's headings. */
export const anchorsOf = (text: string) =>
  Array.from(proseOf(text).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
