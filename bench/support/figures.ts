import { test } from "@playwright/test";

type Unit = "ms" | "s" | "MB" | "%" | "events/s";

export interface Figure {
  name: string;
  value: number;
  unit: Unit;
  baseline?: { name: string; value: number };
  /** The most that it may be, as a multiple of its baseline. A time alone would measure the machine. */
  target?: { times: number };
}

export const HEADINGS = ["Figure", "Measured", "Baseline", "Target", "Verdict"];

/** Hands a figure to the reporter. A miss is a result, and fails nothing. */
export const report = (figure: Figure) =>
  void test.info().annotations.push({ type: "figure", description: JSON.stringify(figure) });

export const number = (value: number) =>
  value.toLocaleString("en", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

export function cellsOf({ name, value, unit, baseline, target }: Figure): string[] {
  const amount = (of: number) => `${number(of)} ${unit}`;
  const ratio = baseline ? value / baseline.value : Number.NaN;
  return [
    name,
    amount(value),
    baseline ? `${ratio.toFixed(2)}× ${baseline.name}, ${amount(baseline.value)}` : "",
    target ? `≤ ${target.times}×` : "",
    target ? (ratio <= target.times ? "met" : "MISSED") : "",
  ];
}

export const percentile = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

export const median = (values: readonly number[]) => percentile(values, 0.5);

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
