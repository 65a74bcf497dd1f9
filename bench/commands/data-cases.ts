import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Case, closers, daily, dataFolder, flagsOf, json, MINUTES } from "./case.js";

/** Binance's klines on loopback, with a bar for every minute asked for. */
const vendor = createServer((request, response) => {
  const query = new URL(request.url!, "http://127.0.0.1").searchParams;
  const [start, end] = [Number(query.get("startTime")), Number(query.get("endTime"))];
  const length = Math.min(1000, Math.floor((end - start) / 60_000) + 1);
  const times = Array.from({ length }, (_, i) => start + i * 60_000);
  const closeAt = (time) => (100 + Math.sin(time)).toFixed(2);
  const klines = times.map((time) => [time, "100", "102", "98", closeAt(time), "1", time + 59_999]);
  response.end(json(klines));
});
await once(vendor.listen(0, "127.0.0.1"), "listening");
closers.push(() => vendor.close());
const baseUrl = `http://127.0.0.1:${(vendor.address() as AddressInfo).port}`;

const describing = ({ data }) => ({ cli: ["data", data], api: `t.describeData(${json(data)})` });

export const dataCases: Case[] = [
  {
    name: "fetch binance",
    size: [14, "days of minutes"],
    make(n) {
      const to = new Date(Date.UTC(2024, 0, n)).toISOString().slice(0, 10);
      const options = { symbols: ["ACMEUSDT"], from: "2024-01-01", to, baseUrl };
      return {
        cli: ["fetch", "binance", ...flagsOf(options)],
        api: `t.fetchData(${json({ ...options, source: "binance", folder: "data" })})`,
      };
    },
  },
  {
    name: "data, one file",
    size: [70, "days of minutes"],
    make: (days) => describing(dataFolder({ days, symbols: ["BTCUSDT"], ...MINUTES })),
  },
  {
    name: "data, with news",
    size: [50, "symbols, 400 days"],
    make: (n) => describing(daily(250, n)),
  },
];
