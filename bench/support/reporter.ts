import { cpus, loadavg, totalmem, type } from "node:os";
import type { Reporter, TestCase, TestError, TestResult } from "@playwright/test/reporter";
import { cellsOf, HEADINGS } from "./figures";

/** Prints each section's figures as a Markdown table, as docs/performance.md has them. */
export default class FigureReporter implements Reporter {
  private verdicts: string[] = [];

  printsToStdio = () => true;

  onBegin(): void {
    const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
    console.log(`${type()}, ${machine}, Node ${process.versions.node}, load ${loadavg()[0].toFixed(1)}`);
  }

  onTestEnd({ title }: TestCase, { annotations, errors, duration }: TestResult): void {
    const figures = annotations.filter(({ type }) => type === "figure");
    const rows = figures.map(({ description }) => cellsOf(JSON.parse(description)));
    this.verdicts.push(...rows.map((row) => row.at(-1)));
    console.log(`\n${title} (${Math.round(duration / 1000)} s)\n\n${tableOf(rows)}`);
    errors.forEach(this.onError);
  }

  onError = ({ stack, message }: TestError) => console.error(stack ?? message);

  onEnd(): void {
    const count = (verdict: string) => this.verdicts.filter((given) => given === verdict).length;
    console.log(`\n${count("met")} met, ${count("MISSED")} missed`);
  }
}

function tableOf(rows: string[][]): string {
  const widths = HEADINGS.map((_, nth) => Math.max(...[HEADINGS, ...rows].map((row) => row[nth].length)));
  return [HEADINGS, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, nth) => cell.padEnd(widths[nth])).join(" | ")} |`)
    .join("\n");
}
