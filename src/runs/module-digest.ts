import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { InputError, messageOf } from "../errors.js";
import { fingerprint } from "../fingerprint.js";

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"']+)["']/g;

/** A hash of a module and of every file that it imports by a relative path, wherever they lie. */
export async function moduleDigest(path: string): Promise<string> {
  const { createJiti } = await import("jiti");
  const jiti = createJiti(import.meta.url);
  const files = new Set([resolve(path)]);
  const texts: string[] = [];
  for (const file of files) {
    const text = await readFile(file, "utf8").catch((error) => {
      throw new InputError(`The team module ${path} cannot be read: ${messageOf(error)}`);
    });
    texts.push(text);
    for (const [, specifier] of text.matchAll(RELATIVE_IMPORT)) {
      const found = jiti.esmResolve(specifier!, { parentURL: pathToFileURL(file), try: true });
      if (found) files.add(fileURLToPath(found));
    }
  }
  return fingerprint(texts);
}
