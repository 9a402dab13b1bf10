import { test } from "@playwright/test";

type Unit = "ms" | "s" | "MB" | "%" | "events/s";

/** A limit is a value in the figure's unit, or with `times`, a multiple of its baseline. */
export interface Target {
  atMost?: number;
  atLeast?: number;
  times?: number;
}

export interface Figure {
  name: string;
  value: number;
  unit: Unit;
  baseline?: { name: string; value: number };
  target?: Target;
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
  const { atMost, atLeast, times } = target ?? {};
  const limits = [
    ...(atMost ? [{ text: `≤ ${amount(atMost)}`, met: value <= atMost }] : []),
    ...(atLeast ? [{ text: `≥ ${amount(atLeast)}`, met: value >= atLeast }] : []),
    ...(times ? [{ text: `≤ ${times}×`, met: ratio <= times }] : []),
  ];
  return [
    name,
    amount(value),
    baseline ? `${ratio.toFixed(2)}× ${baseline.name}, ${amount(baseline.value)}` : "",
    limits.map(({ text }) => text).join(", "),
    target ? (limits.every(({ met }) => met) ? "met" : "MISSED") : "",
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
