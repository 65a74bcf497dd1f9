import type { FiledQuarter } from "../vendor/filed-quarter.js";
import type { BarInterval } from "./calendar.js";

/** Whole days in the exchange's zone, YYYY-MM-DD, both ends included. */
export interface Days {
  readonly from: string;
  readonly to: string;
}

/** A finished bar as it traded: no split or dividend is folded in. */
export interface TradedBar {
  /** The bar's start; for a daily bar, any instant of its day in the exchange's zone. */
  readonly time: number;
  readonly open: number;
  readonly high: number;
  readonly low: number;
  readonly close: number;
  readonly volume: number;
}

export interface CorporateAction {
  /** The ex-date, YYYY-MM-DD. */
  readonly date: string;
  /** Cash a share, as paid at the time. */
  readonly dividend?: number;
  /** New shares for one old share. */
  readonly split?: number;
}

/** It may reach beyond the days that were asked for. */
export interface PriceHistory {
  readonly zone: string;
  readonly name?: string;
  readonly bars: readonly TradedBar[];
  readonly actions: readonly CorporateAction[];
}

export interface Story {
  readonly id: string;
  /** When this wording of it was published. */
  readonly knownAt: number;
  readonly title: string;
  readonly summary?: string;
  readonly url?: string;
}

/** A vendor of market data. It has a method for each kind of data that it serves. */
export interface Source {
  readonly prices?: (symbol: string, days: Days, interval: BarInterval) => Promise<PriceHistory>;
  readonly news?: (symbol: string, days: Days) => Promise<Story[]>;
  readonly fundamentals?: (symbol: string) => Promise<FiledQuarter[]>;
}

export interface SourceSettings {
  /** Stands in for the vendor's address. */
  readonly baseUrl?: string;
  /** Replaces the rate of the vendor's free plan. */
  readonly requestsPerMinute?: number;
  readonly now: number;
  /** Says what was assumed or left out. */
  readonly notice: (text: string) => void;
  readonly progress: (text: string) => void;
}
