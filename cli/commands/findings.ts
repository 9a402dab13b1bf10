import { caughtUp } from "@/cli/context";
import { type ListOptions, listCommand, sayList } from "@/cli/list";
import { say } from "@/cli/output";
import { listFindings } from "@/db/queries/findings";
import type { Fix } from "@/lib/events/finding";
import { formatAgo, shortId } from "@/lib/text/format";

export const findingsCommand = listCommand("findings", "list what has gone wrong, open findings first")
  .option("--check", "exit 1 if a finding is open")
  .action(async (options: ListOptions & { check?: boolean }) => {
    const { db } = await caughtUp(options);
    const now = new Date();
    const findings = listFindings(db, options).items;
    const open = findings.filter(({ status }) => status === "open");

    sayList([...open, ...findings.filter(({ status }) => status !== "open")], options, {
      empty: "No findings.",
      columns: {
        id: ({ id }) => shortId(id),
        status: ({ status }) => status,
        kind: ({ kind }) => kind,
        last: ({ lastAt }) => formatAgo(lastAt, now),
        summary: ({ summary }) => summary,
      },
    });
    if (!options.json) {
      for (const { id, fixes } of open) {
        if (fixes.length > 0) say(`\nTo fix ${shortId(id)}:\n${fixes.map(describeFix).join("\n")}`);
      }
    }
    if (options.check && open.length > 0) process.exitCode = 1;
  });

function describeFix(fix: Fix): string {
  const command = commandOf(fix);
  return `  ${fix.label}${command ? `: ${command}` : ""}\n    ${fix.detail}`;
}

function commandOf(fix: Fix): string | null {
  switch (fix.action) {
    case "cancel-loop":
      return `hookscope loop cancel ${shortId(fix.loopId)}`;
    case "isolate-loop":
      return `hookscope loop isolate ${shortId(fix.loopId)}`;
    case "release":
      return `hookscope release ${shortId(fix.sessionId)}`;
    case "manual":
      return fix.command ?? null;
  }
}
