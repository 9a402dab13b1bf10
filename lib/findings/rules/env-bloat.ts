import { groupBy, sum } from "@/domain/collections";
import type { EnvFileState } from "@/domain/sessions/env";
import { baseName, formatBytes, plural, shortId } from "@/domain/text/format";
import { shellQuote } from "@/domain/text/shell";
import { type EnvDraft, envAffected, envDrafts } from "@/lib/findings/analysis/files/env-files";
import type { Rule } from "@/lib/findings/rule";

export const envBloat: Rule = {
  kind: "env-bloat",
  title: "Env bloat",
  severity: "warning",
  alarms: false,
  content: { quotes: "the values" },
  manual: {
    meaning:
      "A hook has appended the same export three times or more, or a session's env files are nearing 128 " +
      "KiB, past which every Bash command fails on Linux. Passing that limit is an error, and so is a " +
      "torn line.",
    advice: "Have the hook write its file with `>`, not `>>`.",
  },
  find: (history) => envDrafts(history, troublesIn),
  affected: (history, since) => envAffected(history, since, troublesIn),
};

/** The client puts all of a session's env files into one argument of the shell, and Linux takes none longer. */
const LIMIT_BYTES = 128 * 1024;
const LIMIT = "128 KiB (131,072 bytes)";

/** Twice may be the two branches of an `if`, and a few values the arms of a `case`. */
const TOO_OFTEN = { sameValue: 3, anyValue: 20 };

function troublesIn(files: readonly EnvFileState[], sessionId: string): EnvDraft[] {
  const total = sum(files.map(({ bytes }) => bytes));
  const size =
    `The env files of session ${shortId(sessionId)} hold ${formatBytes(total)}` +
    (total < LIMIT_BYTES ? `; at ${LIMIT}` : `, and past ${LIMIT}`) +
    " every Bash command fails on Linux.";
  return files.flatMap((file) => [...swollen(file, total, size), ...torn(file, size)]);
}

function swollen({ file, bytes, exports }: EnvFileState, total: number, size: string): EnvDraft[] {
  const [worst] = [...groupBy(exports, ({ name }) => name).values()]
    .map((values) => ({ values, times: sum(values.map(({ count }) => count)) }))
    .filter(
      ({ values, times }) =>
        times >= TOO_OFTEN.anyValue || values.some(({ count }) => count >= TOO_OFTEN.sameValue),
    )
    .sort((a, b) => b.times - a.times);
  const isLarge = total >= LIMIT_BYTES * 0.75 && bytes >= total / 3;
  if (!worst && !isLarge) return [];

  const text = worst
    ? `${baseName(file)} exports ${worst.values[0].name} ${plural(worst.times, "time")}: its hook appends at every start, resume and compaction.`
    : `${baseName(file)} has grown to ${formatBytes(bytes)}.`;
  return [
    {
      identity: `size ${baseName(file)}`,
      severity: total >= LIMIT_BYTES ? "error" : "warning",
      summary: `${text} ${size}`,
      story: [{ text, about: worst ? { ...worst.values[0], file } : { file } }],
      facts: [{ label: "File", value: `${file} (${plural(bytes, "byte")})` }],
      fixes: [
        {
          action: "manual",
          label: "Have the hook replace its file",
          detail:
            'Each hook has a file of its own, so its first write can be > "$CLAUDE_ENV_FILE" in place of >>.',
        },
        setAside(file),
      ],
    },
  ];
}

function torn({ file, tornLine }: EnvFileState, size: string): EnvDraft[] {
  if (tornLine === undefined) return [];
  const text = `Line ${tornLine} of ${baseName(file)} is torn, so the shell misreads it and what follows.`;
  const detail = `See line ${tornLine} of ${file}. The hook should write each export whole, with its quotes closed and a newline.`;
  return [
    {
      identity: `torn ${baseName(file)}`,
      severity: "error",
      summary: `${text} ${size}`,
      story: [{ text, about: { file } }],
      facts: [{ label: "Place", value: `${file}:${tornLine}` }],
      fixes: [{ action: "manual", label: "Mend the line", detail }, setAside(file)],
    },
  ];
}

const setAside = (file: string) => ({
  action: "manual" as const,
  label: "Set the file aside, then resume the session",
  detail: "A SessionStart hook writes it afresh.",
  command: `mv ${shellQuote(file)} ${shellQuote(`${file}.old`)}`,
});
