import { duration, money } from "../report/format.js";
import type { Progress } from "../engine/run-options.js";

const BAR_WIDTH = 20;
/** Away from a terminal each update is a new line, so there are few. */
const LOG_INTERVAL_MS = 10_000;

/** Draws a run's progress on stderr. */
export function progressBar(): { update: (progress: Progress) => void; clear: () => void } {
  const { stderr } = process;
  let logged = performance.now();
  /** The pace is taken from the first update on, since loading the data says nothing of it. */
  let first: { at: number; done: number } | undefined;
  const clear = () => {
    if (stderr.isTTY) stderr.write("\r\x1b[2K");
  };

  function update({ done, total, usage }: Progress) {
    const now = performance.now();
    if (!first || done < first.done) first = { at: now, done };
    const pace = done > first.done && (now - first.at) / (done - first.done);
    const share = total > 0 ? done / total : 0;
    const filled = Math.round(BAR_WIDTH * share);
    const line = [
      `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${done}/${total}`,
      ...(usage.calls + usage.cached > 0 ? [`${usage.calls} calls`, `${usage.cached} cached`] : []),
      ...(usage.cost ? [money(usage.cost)] : []),
      ...(pace && total > done ? [`${duration(pace * (total - done))} left`] : []),
    ].join(" · ");
    if (stderr.isTTY) {
      clear();
      stderr.write(line.slice(0, (stderr.columns || 80) - 1));
    } else if (now - logged >= LOG_INTERVAL_MS) {
      logged = now;
      stderr.write(`${line}\n`);
    }
  }
  return { update, clear };
}
