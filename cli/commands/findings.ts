import { Argument } from "commander";
import { caughtUp } from "@/cli/context";
import { sayAftermath, sayFixes, sayPath, sayStory } from "@/cli/finding";
import { type ListOptions, listCommand, projectFolder, sayList } from "@/cli/list";
import { titled } from "@/cli/names";
import { say, warn } from "@/cli/output";
import { findFinding, listFindings } from "@/db/queries/findings";
import { nameFinding, nameFindings } from "@/db/queries/names";
import { listSessions } from "@/db/queries/sessions";
import { type Mute, muteTargets } from "@/domain/findings/mutes";
import { isImported } from "@/domain/sessions/session";
import { formatAgo, plural, shortId } from "@/domain/text/format";
import { dismiss, reopen } from "@/lib/actions/findings/dismiss";
import { mute, unmute } from "@/lib/actions/findings/mute";
import { trashCarrier } from "@/lib/actions/findings/trash-carrier";

export const findingsCommand = listCommand("findings", "list what has gone wrong, open findings first")
  .option("--check", "say how many sessions were judged, and exit 1 if a finding is open")
  .action(async (options: ListOptions & { check?: boolean }) => {
    const context = await caughtUp(options);
    const { db } = context;
    const now = new Date();
    const { items } = listFindings(db, options);
    const findings = options.json ? items : nameFindings(db, items);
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
      for (const finding of open) {
        sayPath(finding);
        await sayFixes(context, finding);
      }
    }
    if (!options.check) return;
    const failing = open.filter(({ project }) => !isImported(project)).length;
    const judged = listSessions(db, { ...options, withoutLoneEnds: true }).items.filter(
      ({ worktree }) => !isImported(worktree ?? ""),
    ).length;
    const verdict = `Judged ${plural(judged, "session")}${judged === 0 ? ", so only the settings" : ""}: ${plural(failing, "open finding")}.`;
    // With --json, standard output holds only findings.
    (options.json ? warn : say)(verdict);
    if (failing > 0) process.exitCode = 1;
  });

findingsCommand
  .command("show <id>")
  .description("tell a finding's whole story, with the diff of what its victim changed")
  .action(async (id: string) => {
    const context = await caughtUp();
    const finding = nameFinding(context.db, findFinding(context.db, id));
    sayStory(finding);
    sayPath(finding);
    sayAftermath(context, finding);
    await sayFixes(context, finding);
  });

findingsCommand
  .command("trash <id>")
  .description("move the state file that carried one session's words to another to the trash")
  .option("--seen <hash>", "only while it is as `hookscope findings` saw it (default: as the hook last did)")
  .action(async (id: string, { seen }: { seen?: string }) => {
    const { summary, trashId } = await trashCarrier(await caughtUp(), id, seen);
    say(`${titled(summary)}\nTo undo: hookscope restore ${shortId(trashId)}`);
  });

for (const [name, description, act] of [
  ["dismiss", "close a finding, until it happens again more than a day later", dismiss],
  ["reopen", "undo a dismissal", reopen],
] as const) {
  findingsCommand
    .command(`${name} <id>`)
    .description(description)
    .action(async (id: string) => say(await act(await caughtUp(), id)));
}

for (const [name, description, act] of [
  ["mute", "dismiss every finding of a kind, a hook or a project, for good", mute],
  ["unmute", "undo a mute", unmute],
] as const) {
  findingsCommand
    .command(name)
    .description(description)
    .addArgument(new Argument("<by>").choices(muteTargets))
    .argument("<value>", "the kind, the hook's command, or the project's folder")
    .action(async (by: Mute["by"], value: string) =>
      say(await act(await caughtUp(), { by, value: by === "project" ? projectFolder(value) : value })),
    );
}
