import { lazy } from "./lazy.js";

export { BudgetError, InputError, TradegraphError } from "./errors.js";
export type * from "./public-types.js";

// Declaring a team
export type { AccountRecord, Section } from "./nodes/account-record.js";
export type { CompileOptions } from "./graphs/compile-team.js";
export { defineTeam, type Team, type TeamOptions } from "./graphs/define-team.js";
export type { TradeContext } from "./graphs/team.js";
export type { TeamGraph } from "./graphs/team-graph.js";
export type { Decision, TeamInput, TeamState } from "./graphs/team-state.js";
export type { Agent, AgentInput, Answer } from "./nodes/agent.js";
export { type AgentOptions, defineAgent } from "./nodes/define-agent.js";
export { defineDebate } from "./nodes/define-debate.js";

// The node library
export { btcNodes } from "./nodes/finagent/btc/btc-nodes.js";
export { factorAnalyst, stockNodes } from "./nodes/finagent/stocks/stock-nodes.js";
export { type BySymbol, bySymbol, perSymbol } from "./nodes/per-symbol.js";
export { type AllocatorOptions, allocator } from "./nodes/library/allocator.js";
export { contrarianAnalyst } from "./nodes/library/contrarian-analyst.js";
export { portfolioManager } from "./nodes/library/portfolio-manager.js";
export { riskManager } from "./nodes/library/risk-manager.js";
export { valueAnalyst } from "./nodes/library/value-analyst.js";
export { fundamentalAnalyst } from "./nodes/library/fundamental-analyst.js";
export { newsAnalyst } from "./nodes/library/news-analyst.js";
export { outlook } from "./nodes/library/outlook.js";
export { sentimentAnalyst } from "./nodes/library/sentiment-analyst.js";
export { technicalAnalyst } from "./nodes/library/technical-analyst.js";
export { trader } from "./nodes/library/trader.js";
export { positionHooks } from "./graphs/position-hooks.js";
export { announcementAnalyst } from "./nodes/reits/announcement-analyst.js";
export { eventAnalyst } from "./nodes/reits/event-analyst.js";
export { marketAnalyst } from "./nodes/reits/market-analyst.js";
export { momentumAnalyst } from "./nodes/reits/momentum-analyst.js";
export { positionManager } from "./nodes/reits/position-manager.js";
export { predictor } from "./nodes/reits/predictor.js";
export { type Opinion, opinion, type Stance, scoreOf, stance, stanceFor } from "./nodes/stance.js";

// Prebuilt teams
export { buyAndHold, equalWeight, macd, sma } from "./graphs/prebuilt/baselines.js";
export { debate } from "./graphs/prebuilt/debate.js";
export { fund } from "./graphs/prebuilt/fund.js";
export { hivemind } from "./graphs/prebuilt/hivemind.js";
export { finagentBtc } from "./graphs/prebuilt/finagent-btc.js";
export { finagentStocks } from "./graphs/prebuilt/finagent-stocks.js";
export { reits } from "./graphs/prebuilt/reits.js";
export type { BtcOptions } from "./pools/plans/btc-settings.js";
export type { StockOptions } from "./pools/plans/stock-settings.js";
export type { ReitsOptions } from "./tools/reits/reits-settings.js";
export { loadTeam } from "./runs/load-team.js";

// Running a team
export const runWorker = lazy(() => import("./runs/sweep/queue/start-worker.js"), "runWorker");
export type {
  AttributedAccount,
  AttributeOptions,
  AttributeResult,
  OverallAttribution,
} from "./runs/attribute.js";
export type { BacktestOptions } from "./runs/backtest.js";
export const attribute = lazy(() => import("./runs/attribute.js"), "attribute");
export type { StudyPower } from "./runs/study-power.js";
export type { AgentAnswer, AskOptions, AskResult } from "./runs/ask.js";
export const ask = lazy(() => import("./runs/ask.js"), "ask");
export const backtest = lazy(() => import("./runs/backtest.js"), "backtest");
export type { CheckOptions } from "./runs/check/check-look-ahead.js";
export const checkLookAhead = lazy(
  () => import("./runs/check/check-look-ahead.js"),
  "checkLookAhead",
);
export type { Candidate, CompareOptions, Comparison } from "./runs/compare/compare.js";
export const compare = lazy(() => import("./runs/compare/compare.js"), "compare");
export const compareModels = lazy(() => import("./runs/compare/compare.js"), "compareModels");
export const initProject = lazy(() => import("./runs/init-project.js"), "initProject");
export type { RunOptions } from "./engine/run-options.js";
export type { AccountResult, RunResult } from "./runs/run-result.js";
export type { SweepResult } from "./runs/sweep/run-sweep.js";
export const sweep = lazy(() => import("./runs/sweep/run-sweep.js"), "sweep");
export type { SweepOptions, WorkerOptions } from "./runs/sweep/sweep-options.js";
export type { SweepConfig } from "./runs/sweep/sweep-config.js";

// Improving it
export { PromptStoreCheckpointer } from "./prompts/store/prompt-store-checkpointer.js";
export type { Lesson } from "./prompts/store/lesson.js";
export type { PromptVersion } from "./prompts/store/prompt-version.js";
export type { Reflector } from "./prompts/optimizer/reflector.js";
export type { ExportOptions } from "./runs/finetune/export-training-sets.js";
export const exportTrainingSets = lazy(
  () => import("./runs/finetune/export-training-sets.js"),
  "exportTrainingSets",
);
export { scoreReply } from "./runs/finetune/score-reply.js";
export const servePredictor = lazy(
  () => import("./runs/finetune/serve-predictor.js"),
  "servePredictor",
);
export const trainPredictor = lazy(
  () => import("./runs/finetune/train-predictor.js"),
  "trainPredictor",
);
export const optimize = lazy(() => import("./runs/optimize/optimize.js"), "optimize");
export type { OptimizeOptions } from "./runs/optimize/optimize-options.js";
export const exportPrompts = lazy(() => import("./runs/prompts-file.js"), "exportPrompts");
export const importPrompts = lazy(() => import("./runs/prompts-file.js"), "importPrompts");
export { diffPrompts, listPrompts, rollBackPrompt } from "./runs/prompts-history.js";

// Paper trading
export const haltPaper = lazy(() => import("./runs/paper/open-book.js"), "haltPaper");
export const paperLedger = lazy(() => import("./runs/paper/open-book.js"), "paperLedger");
export const resumePaper = lazy(() => import("./runs/paper/open-book.js"), "resumePaper");
export { PaperStepError } from "./runs/paper/paper-step-error.js";
export type { PaperOptions, PaperResult } from "./runs/paper/paper-step.js";
export const paperStep = lazy(() => import("./runs/paper/paper-step.js"), "paperStep");
export { alpacaBroker } from "./tools/brokers/alpaca-broker.js";
export type { Broker } from "./tools/brokers/broker.js";

// Reports
export * as figures from "./report/figures/index.js";
export { show } from "./report/show.js";
export { sweepSections } from "./report/sweep-sections.js";
export { runText } from "./report/terminal/run-text.js";
export type { ReportOptions, SectionsReport } from "./report/write-report.js";
export const writeReport = lazy(() => import("./report/write-report.js"), "writeReport");
export const writeSections = lazy(() => import("./report/write-report.js"), "writeSections");
export { listRuns, openRun } from "./runs/past-runs.js";

// Servers
export { mcpServer } from "./cli/mcp/mcp-server.js";
export const servePool = lazy(() => import("./pools/serve-pool.js"), "servePool");

// Data
export type { FetchResult } from "./tools/data/sources/fetch-data.js";
export const fetchData = lazy(() => import("./tools/data/sources/fetch-data.js"), "fetchData");
export type { DataOptions } from "./tools/data/data-options.js";
export { type Dataset, defineDataset } from "./tools/data/datasets/dataset.js";
export const describeData = lazy(() => import("./tools/data/describe-data.js"), "describeData");
export const loadMarket = lazy(() => import("./tools/data/load-market.js"), "loadMarket");
export type { Article, Bars, DatasetRow, Filing, Market } from "./tools/data/market.js";
export type { MarketView } from "./tools/data/market-view.js";
export { syntheticMarket } from "./tools/data/synthetic-market.js";
export { viewAt } from "./tools/data/view-at.js";

// Tools
export { factorLibrary, factorSources } from "./tools/factors/factor-library.js";
export { parseFactor } from "./tools/factors/parse-factor.js";
export { type Forecaster, predict } from "./tools/forecast/forecaster.js";
export { type Samples, sharedColumn, sliceSamples } from "./tools/forecast/samples.js";
export { trainBooster } from "./tools/forecast/train-booster.js";
export { trainRidge } from "./tools/forecast/train-ridge.js";
export { TrainingPool, trainForecaster } from "./tools/forecast/training-pool.js";
export * as indicators from "./tools/indicators/index.js";
export { deflatedSharpe, type Metrics, measure } from "./tools/metrics/index.js";
export {
  type AccountState,
  type BarStrategy,
  type MarketRules,
  type Order,
  takeSide,
} from "./tools/trading/index.js";

// Models and the store
export type { ModelChoice } from "./models/model-choice.js";
export { openStore, type Store } from "./store/open-store.js";
export {
  inspectStore,
  type PruneOptions,
  type PruneResult,
  pruneStore,
  type StoreContents,
} from "./store/inspect-store.js";
