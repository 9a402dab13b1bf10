import { inert } from "@/domain/text/inert";

export { inert };

export const say = (text: string) => void process.stdout.write(`${inert(text)}\n`);

export const warn = (text: string) => void process.stderr.write(`${inert(text)}\n`);

/** JSON escapes the first 32 controls itself, and reads the escapes of the others back as they were. */
export const sayJson = (value: unknown) => say(JSON.stringify(value));

export type Columns<Row> = Record<string, (row: Row) => string | number | null>;

export function sayTable<Row>(rows: readonly Row[], columns: Columns<Row>): void {
  const cell = (value: string | number | null) => inert(String(value ?? "-").replaceAll("\n", " "));
  const headings = Object.keys(columns).map((heading) => heading.toUpperCase());
  const lines = [headings, ...rows.map((row) => Object.values(columns).map((column) => cell(column(row))))];
  const widths = headings.map((_, i) =>
    lines.reduce((width, line) => Math.max(width, line[i]?.length ?? 0), 0),
  );
  for (const line of lines) {
    say(
      line
        .map((text, i) => text.padEnd(widths[i] ?? 0))
        .join("  ")
        .trimEnd(),
    );
  }
}

/** Resolves when the reader has taken what was said, so that a long list never piles up in memory. */
export const flushed = () => new Promise((resolve) => process.stdout.write("", resolve));
