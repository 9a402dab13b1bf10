import { basename, join } from "node:path";
import { statOf, textOf } from "@/lib/platform/files";
import type { Transcript } from "./files";

/** What the client gives the model in place of a text that is too long, and has saved to a file. */
export interface Preview {
  start: string;
  file: string;
  /** Rounded by the client. */
  chars: number;
}

const PREVIEW =
  /^<persisted-output>\nOutput too large \(([\d.]+) ?([KM]?)\w*\)\. Full output saved to: (.+)\n\nPreview.*\n/;
const UNITS: Record<string, number> = { K: 1024, M: 1024 ** 2 };
const MOST_BYTES = 5_000_000;

export function previewIn(text: string): Preview | undefined {
  const [head, size, unit = "", file = ""] = PREVIEW.exec(text) ?? [];
  if (!head) return undefined;
  const start = text.slice(head.length).replace(/\n(?:\.\.\.\n)?<\/persisted-output>\s*$/, "");
  return { start, file, chars: Math.round(Number(size) * (UNITS[unit] ?? 1)) || start.length };
}

/** Looked for in the session's own folder, wherever the row says it is: a hook can print a preview of its own. */
export function wholeTextOf({ file }: Preview, { folder }: Transcript): string | undefined {
  const path = join(folder, "tool-results", basename(file));
  const stat = /^hook-[\w.-]+$/.test(basename(file)) ? statOf(path) : undefined;
  return stat?.isFile() && stat.size <= MOST_BYTES ? textOf(path) : undefined;
}
