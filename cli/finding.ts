import { messageOf } from "@/domain/errors";
import type { Finding, Fix, NamedFinding } from "@/domain/findings/finding";
import { commandOfFix } from "@/domain/findings/fix-command";
import { formatPath, pathOf } from "@/domain/findings/path";
import { plural, relativeTo, shortId } from "@/domain/text/format";
import { reportAftermath } from "@/lib/actions/findings/report-aftermath";
import { inspectCarrier } from "@/lib/actions/findings/trash-carrier";
import type { Context } from "@/lib/runtime/context";
import { say } from "./output";

/* The parts of a finding's card, in words. */

export function sayStory({ kind, status, summary, story, facts = [] }: Finding): void {
  say(`${kind} (${status}): ${summary}\n`);
  for (const [index, { text, eventId }] of story.entries()) say(`  ${index + 1}. ${text} (event ${eventId})`);
  for (const { label, value } of facts) say(`  ${label}: ${value}`);
}

export function sayPath(finding: NamedFinding): void {
  const path = pathOf(finding);
  if (path) say(`\nThe path of ${shortId(finding.id)}:\n${formatPath(path, finding.project, finding.names)}`);
}

export function sayAftermath({ db }: Context, finding: Finding): void {
  const aftermath = reportAftermath(db, finding);
  if (!aftermath) return;
  const { files, moreEdits, commands, commandCount } = aftermath;
  for (const { path, changes } of files) {
    const name = path === null ? "A file" : relativeTo(finding.project, path);
    for (const { eventId, diff, gap } of changes)
      say([`\n${name} (event ${eventId})`, gap, diff].filter(Boolean).join("\n"));
  }
  if (moreEdits > 0) say(`\nThe victim's timeline has ${plural(moreEdits, "later edit")}.`);
  if (commandCount > 0)
    say(`\nIt ran ${plural(commandCount, "Bash command")}. A change made that way leaves no diff.`);
  for (const { label } of commands) say(`  $ ${label}`);
}

export async function sayFixes(context: Context, { id, fixes }: Finding): Promise<void> {
  if (fixes.length > 0) say(`\nTo fix ${shortId(id)}:`);
  for (const fix of fixes) {
    const command = await commandOf(context, id, fix);
    say(`  ${fix.label}${command ? `: ${command}` : ""}\n    ${fix.detail.replaceAll("\n", "\n    ")}`);
  }
}

/** A file is to be moved only as it is now, while its label is being read. */
async function commandOf(context: Context, findingId: string, fix: Fix): Promise<string | null> {
  const command = commandOfFix(fix, findingId);
  if (fix.action !== "trash-state") return command;
  return inspectCarrier(context, findingId).then(({ version }) => `${command} --seen ${version}`, messageOf);
}
