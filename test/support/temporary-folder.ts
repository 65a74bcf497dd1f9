import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Tests and the commands that they start write under one folder, which goes when the run ends. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), "tg-"));
  process.env.TMPDIR = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
