import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { scratchFolder } from "../support/run-cli.js";

/** A team module whose trader notes the process and thread that it ran on, after running `code`. */
export function notingTeam(code = "", hooks = "") {
  const file = join(scratchFolder(), "team.mjs");
  writeFileSync(
    file,
    `import { threadId } from "node:worker_threads";
    import { defineTeam, newsAnalyst, technicalAnalyst, trader } from "tradegraph";
    const analysts = [newsAnalyst(), technicalAnalyst()];
    const plain = trader({ reads: analysts });
    const decision = { ...plain, rule(input) {
      const where = process.pid === ${process.pid} && threadId === ${threadId} ? "here" : "elsewhere";
      ${code};
      return { ...plain.rule(input), reasoning: where };
    } };
    export default defineTeam({ name: "noting", agents: [...analysts, decision], decision, ${hooks} });`,
  );
  return file;
}

export const placesOf = ({ results }) => [
  ...new Set(
    results.flatMap(({ record }) =>
      record.decisions.flatMap(({ answer }) => answer.output?.reasoning ?? []),
    ),
  ),
];

const inOrder = (fields) => Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1));

/** A result with every account's record, as text that does not tell where it was played. */
export const inFull = (run) =>
  JSON.stringify([run, run.results.map(({ record }) => inOrder(record))]).replaceAll(
    "elsewhere",
    "here",
  );
