import type { Section } from "../nodes/account-record.js";
import type { OptimizedAccount } from "../runs/optimize/optimize-result.js";
import type { RunResult } from "../runs/run-result.js";
import { dateInZone } from "../tools/data/zoned-time.js";
import { accountView } from "./account-view.js";
import { adviceTable, isAttributed, pooledScoreName } from "./attribution-tables.js";
import { contributionsFigure } from "./figures/contributions-figure.js";
import { promptsFigure } from "./figures/prompts-figure.js";
import { sectionFigure } from "./figures/section-figure.js";
import { ValuePool } from "./figures/value-pool.js";
import { count } from "./format.js";
import { documentOf } from "./html/document.js";
import { html, packed } from "./html/html.js";
import {
  chapter,
  heading,
  navigation,
  noticeBox,
  pair,
  picker,
  pickerList,
  summaryBox,
} from "./html/layout.js";
import { runFacts } from "./run-facts.js";
import { accountsTable, deciders, extremeAccounts, modelsOf, usageTable } from "./run-tables.js";
import { isComparison, titleOf } from "./summary/comparison-sentences.js";
import { learnedBy } from "./summary/prompt-sentences.js";
import { type SummaryOptions, summaryOf } from "./summary/summary.js";

/** An account of five years adds about 100 kB to the page. */
const MAX_DETAILED = 50;

/** A run as one self-contained HTML page. */
export function runPage(run: RunResult, options?: SummaryOptions): string {
  const { command, results, usage } = run;
  const pool = new ValuePool();
  const overall = isAttributed(run) && run.overall;
  const shared = learnedBy(run)?.pooled && (results[0] as OptimizedAccount).optimization;
  const many = results.length > 1;
  const extremes = new Set(extremeAccounts(results, MAX_DETAILED));
  const detailed = results.filter((account) => extremes.has(account));
  // With many accounts, a notice about one of them is shown with that one.
  const ownerOf = (notice: string) =>
    many ? detailed.find(({ symbol }) => notice.startsWith(`${symbol}: `)) : undefined;
  const views = detailed.map((account) => {
    const notices = run.notices.filter((notice) => ownerOf(notice) === account);
    return {
      name: account.symbol,
      body: accountView({ ...run, results: detailed }, account, notices, pool),
    };
  });
  // Charts give the overview, so they go before the tables, but for a comparison's verdict.
  const compared = isComparison(run) && run.compared[0]!.name;
  const rank = (section: Section) =>
    compared && section === run.sections[0] ? 0 : section.kind === "chart" ? 1 : 2;
  const sections = pair(...run.sections.toSorted((a, b) => rank(a) - rank(b)).map(sectionFigure));
  const title = titleOf(run);
  const accounts = accountsTable(run);
  const selection =
    detailed.length < results.length &&
    `To keep this page small, only the ${MAX_DETAILED / 2} accounts with the highest excess and the ${MAX_DETAILED / 2} with the lowest can be opened. The CSV and JSON files beside it hold all ${count(results.length)}.`;

  return documentOf(`${title}: ${command}`, [
    navigation(pickerList("account", views)),
    heading(command, title, ledeOf(run)),
    summaryBox(summaryOf(run, options)),
    noticeBox(run.notices.filter((notice) => !ownerOf(notice))),
    compared && [
      chapter("Comparison", sections),
      html`<h2 class="account-name">${compared}, in detail</h2>`,
    ],
    overall &&
      (many || results[0]?.replicates) &&
      chapter(
        "Overall",
        pair(
          contributionsFigure(overall, pooledScoreName(results)),
          sectionFigure(adviceTable(overall.advice)),
        ),
      ),
    shared && chapter("Prompts", promptsFigure(shared)),
    many &&
      chapter(
        "Accounts",
        selection && html`<p class="note">${selection}</p>`,
        sectionFigure(accounts),
        !compared && sections,
      ),
    picker("account", views, false),
    !many && !compared && chapter("Further results", sections),
    chapter(
      "Basis and costs",
      runFacts(run),
      usage.calls + usage.cached > 0 && sectionFigure(usageTable(usage)),
    ),
    html`<script type="application/gzip" id="pool">${packed(pool.json())}</script>`,
  ]);
}

function ledeOf(run: RunResult): string {
  const timelines = run.results.map(({ record }) => record.timeline);
  const dates = timelines
    .flatMap(({ time, zone }) => [dateInZone(time[0]!, zone), dateInZone(time.at(-1)!, zone)])
    .sort();
  const symbols = run.data.symbols.map(({ symbol }) => symbol);
  return [
    symbols.length > 8 ? `${symbols.length} symbols` : symbols.join(", "),
    `${dates[0]} to ${dates.at(-1)}`,
    run.data.source,
    ...(isComparison(run) ? [] : [`by ${deciders(modelsOf(run))}`]),
  ].join(" · ");
}
