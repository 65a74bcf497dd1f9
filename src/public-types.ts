// Types that the public functions and results name, for programs that need to name them too.
export type { McpOptions } from "./cli/mcp/mcp-server.js";
export type { Progress } from "./engine/run-options.js";
export type { PromptChoice } from "./graphs/learned-prompts.js";
export type { ContextOptions } from "./graphs/open-context.js";
export type { TeamHooks, TeamSpec } from "./graphs/team.js";
export type { GraphSettings } from "./graphs/team-graph.js";
export type { MaybePromise } from "./maybe-promise.js";
export type { Usage } from "./models/limits/usage-meter.js";
export type { DescribedChatModel, ModelSettings } from "./models/model-choice.js";
export type { Curve, DecisionRecord, Finding, Unit } from "./nodes/account-record.js";
export type { OutputOf, PastAnswer, Services } from "./nodes/agent.js";
export type { BtcAdviser } from "./nodes/finagent/btc/btc-advisers.js";
export type { Stage } from "./nodes/finagent/stage.js";
export type { FactorProposal } from "./nodes/finagent/stocks/stock-advisers.js";
export type { OutlookRole } from "./nodes/library/outlook.js";
export type { Handoff } from "./nodes/messages-for.js";
export type { PlanChoices } from "./pools/plans/stock-settings.js";
export type { ServePoolOptions } from "./pools/serve-pool.js";
export type { History } from "./prompts/optimizer/reflector.js";
export type { LessonDraft } from "./prompts/store/lesson.js";
export type { PromptHistory, PromptStore } from "./prompts/store/prompt-store.js";
export type { PolicyName } from "./policy.js";
export type { SummaryOptions } from "./report/summary/summary.js";
export type { CheckResult } from "./runs/check/check-look-ahead.js";
export type { SharpeDifference } from "./runs/compare/differences.js";
export type { Labels } from "./runs/finetune/score-reply.js";
export type { ServePredictorOptions } from "./runs/finetune/serve-predictor.js";
export type { TrainingResult } from "./runs/finetune/train-predictor.js";
export type { ExportSummary } from "./runs/finetune/training-folder.js";
export type { TrainOptions } from "./runs/finetune/training-settings.js";
export type { TeamSettings } from "./runs/load-team.js";
export type { QueueOptions } from "./runs/on-queue.js";
export type { Proposal } from "./runs/optimize/optimize-options.js";
export type { OptimizeResult } from "./runs/optimize/optimize-result.js";
export type { BookOptions } from "./runs/paper/book-options.js";
export type { BarEntry, LedgerEntry } from "./runs/paper/entries.js";
export type { PaperAccount } from "./runs/paper/paper-step.js";
export type { PastRun, PastRunOptions, RunSummary } from "./runs/past-runs.js";
export type { PromptFilter, PromptsOptions } from "./runs/prompts-history.js";
export type { TeamAdvice } from "./runs/run-result.js";
export type { TeamJudgement } from "./runs/silent-players.js";
export type { StudyPlan } from "./runs/study-plan.js";
export type { Variant } from "./runs/sweep/compare-variants.js";
export type { SweepWorker } from "./runs/sweep/queue/start-worker.js";
export type { SweepModel } from "./runs/sweep/sweep-config.js";
export type { FitSummary } from "./shapley/fit/fit-games.js";
export type { Attribution, GameOptions } from "./shapley/index.js";
export type { StoredAnswers } from "./store/inspect-store.js";
export type { Ticket, TicketState } from "./tools/brokers/broker.js";
export type { LoadedRow } from "./tools/data/datasets/dataset.js";
export type { DataDescription } from "./tools/data/describe-data.js";
export type {
  Announcement,
  Columns,
  Dated,
  Instrument,
  Observations,
  PriceSeries,
} from "./tools/data/market.js";
export type { BarInterval } from "./tools/data/sources/calendar.js";
export type { FetchOptions, FetchedKind } from "./tools/data/sources/fetch-options.js";
export type { FileUpdate } from "./tools/data/sources/top-up.js";
export type { SyntheticOptions } from "./tools/data/synthetic-market.js";
export type { FactorFamily } from "./tools/factors/factor-library.js";
export type { Factor } from "./tools/factors/parse-factor.js";
export type { LinearForecaster, TreeForecaster } from "./tools/forecast/forecaster.js";
export type { Column, FeatureMatrix } from "./tools/forecast/samples.js";
export type { TreeOptions } from "./tools/forecast/train-booster.js";
export type { RidgeOptions } from "./tools/forecast/train-ridge.js";
export type { TrainingJob } from "./tools/forecast/training-job.js";
export type { Calibration } from "./tools/intraday/signal.js";
export type { Playbook } from "./tools/intraday/trade-minutes.js";
export type { BenchmarkMetrics } from "./tools/metrics/against-benchmark.js";
export type { Action } from "./tools/reits/position-limits.js";
export type { Prediction, ProbabilityLimits } from "./tools/reits/prediction.js";
export type { ReitsSettings } from "./tools/reits/reits-settings.js";
export type { Lean } from "./tools/reits/signal-tier.js";
export type { Clock } from "./tools/trading/index.js";
export type { Timeline } from "./tools/trading/timeline.js";
export type { TradeLog } from "./tools/trading/trade-log.js";
export type { AdoptedEdit, OptimizedAccount } from "./runs/optimize/optimize-result.js";
