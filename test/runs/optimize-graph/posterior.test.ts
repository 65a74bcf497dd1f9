import { expect, it } from "vitest";
import { fingerprint } from "../../../src/fingerprint.js";
import { Posterior } from "../../../src/runs/optimize-graph/posterior.js";

const chance = (...parts) => Number.parseInt(fingerprint(parts).slice(0, 8), 16) / 2 ** 32;
const on = (edit, input, luck = 0) => ({ edit, input, failed: input.startsWith("failure"), luck });

function after(results, failureRate = 0.5) {
  const posterior = new Posterior(failureRate);
  for (const [experiment, changed] of results) posterior.observe(experiment, changed);
  return posterior;
}

it("forecasts the shift that the two possible results then bring about", () => {
  for (let seed = 0; seed < 50; seed++) {
    const draw = (at) =>
      on(
        `edit ${Math.floor(3 * chance(seed, at, "edit"))}`,
        `${chance(seed, at, "kind") < 0.6 ? "failure" : "success"} ${at % 4}`,
        0.5 * chance(seed, at, "luck"),
      );
    const past = Array.from({ length: seed % 9 }, (_, at) => [draw(at), chance(seed, at) < 0.4]);
    const next = draw(10);
    const { fix, shift } = after(past).forecast(next, 0.3);
    const [yes, no] = [true, false].map(
      (changed) => after([...past, [next, changed]]).forecast(next, 0.3).fix,
    );
    // Today's chance is the mean of tomorrow's, which gives the chance of each result.
    const change = (fix - no) / (yes - no);
    expect(change).toBeGreaterThan(0);
    expect(change).toBeLessThan(1);
    expect(shift).toBeCloseTo(change * Math.abs(yes - fix) + (1 - change) * Math.abs(no - fix), 9);
  }
});

it("is more impressed by three failures mended than by one mended three times", () => {
  const mends = (inputs) => after(inputs.map((input, at) => [on(`edit ${at}`, input), true]));
  const same = mends(["failure 1", "failure 1", "failure 1"]);
  const apart = mends(["failure 1", "failure 2", "failure 3"]);
  expect(apart.likelihoodRatio).toBeGreaterThan(2 * same.likelihoodRatio);
});

it("takes an edit that breaks as much as it mends for a rewording", () => {
  const fixAfter = (breaks) => {
    const results = ["1", "2", "3"].flatMap((n) => [
      [on("edit", `failure ${n}`), true],
      [on("edit", `success ${n}`), breaks],
    ]);
    return after(results).forecast(on("edit", "failure 4"), 0.3).fix;
  };
  expect(fixAfter(false)).toBeGreaterThan(0.75);
  expect(fixAfter(true)).toBeLessThan(0.3);
});
