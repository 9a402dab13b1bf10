import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFile, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { findFinding } from "@/db/queries/findings";
import { findingById } from "@/db/queries/inbox";
import { getSession } from "@/db/queries/sessions";
import { Refusal } from "@/domain/errors";
import type { Finding } from "@/domain/findings/finding";
import { shortId } from "@/domain/text/format";
import { diskUse } from "@/lib/actions/cleanup/leftovers/measure";
import { logAction } from "@/lib/actions/cleanup/log-action";
import { isClientsOwn } from "@/lib/claude/own-files";
import { moveToTrash, takeFromTrash } from "@/lib/home/trash";
import { ifMissing, isOurs, isWithin, lstatOf } from "@/lib/platform/async-files";
import type { Env } from "@/lib/platform/env";
import { statOf } from "@/lib/platform/files";
import { locate } from "@/lib/platform/worktree";
import type { Context } from "@/lib/runtime/context";

/** A finding's state file as it is now. */
export interface Carrier {
  finding: Finding;
  path: string;
  text: string;
  bytes: number;
  /** Names this file with this content. */
  version: string;
  /** It was written after the hook last spoke, so the finding may tell of something else. */
  isNewer: boolean;
}

/** A hook may write its state just after the client has timed its answer. */
const WRITE_LAG_MS = 2000;

const versionOf = (path: string, content: Buffer) =>
  createHash("sha256").update(`${path}\0`).update(content).digest("hex").slice(0, 8);

/** The state file that a finding offers to move. Refuses one that must stay where it is. */
export async function inspectCarrier(context: Context, findingId: string): Promise<Carrier> {
  const finding = findFinding(context.db, findingId);
  const fix = finding.fixes.find((fix) => fix.action === "trash-state");
  if (!fix) {
    const why = finding.status === "resolved" ? "is resolved" : "names no state file that can be moved";
    throw new Refusal(`Finding ${shortId(finding.id)} ${why}, so nothing was moved.`);
  }
  const { path } = fix;
  const stats = await lstatOf(path);
  if (!stats) throw new Refusal(`${path} is gone already.`);
  const objection = !stats.isFile()
    ? "is a symlink or a folder"
    : !isOurs(stats)
      ? "is another user's"
      : ((await objectionToPlace(context, finding, path)) ?? objectionOfGit(path, context.env));
  if (objection) throw new Refusal(`${path} ${objection}, so hookscope leaves it where it is.`);

  const content = await readFile(path);
  return {
    ...{ finding, path, text: content.toString(), bytes: diskUse(stats) },
    version: versionOf(path, content),
    isNewer: +stats.mtime > +finding.lastAt + WRITE_LAG_MS,
  };
}

/** Judged by real paths, since a folder on the way may be a symlink that leads out. */
async function objectionToPlace({ db, claude, home }: Context, finding: Finding, path: string) {
  const real = (path: string) => realpath(path).then(String, (error) => ifMissing(error) ?? path);
  const file = await real(path);
  // A transcript is `<config dir>/projects/<project>/<id>.jsonl`.
  const transcripts = finding.sessionIds.flatMap((id) => getSession(db, id)?.transcript ?? []);
  const configs = await Promise.all(
    [claude.config, ...transcripts.map((one) => join(one, "../../.."))].map(real),
  );
  if (isClientsOwn(file, configs)) return "is one of Claude Code's own files";
  if (isWithin(await real(home.root), file)) return "is one of hookscope's own files";

  const project = await real(finding.project);
  if (isWithin(finding.project, path) && !isWithin(project, file))
    return "is outside the project, by a symlink";
  return file.split("/").includes(".git") ? "is one of git's own files" : undefined;
}

function objectionOfGit(path: string, env: Env): string | undefined {
  const { status, stdout } = spawnSync("git", ["--literal-pathspecs", "ls-files", "--", basename(path)], {
    cwd: dirname(path),
    env: env as NodeJS.ProcessEnv,
  });
  if (status === 0) return stdout.length > 0 ? "is tracked by git" : undefined;
  const isInRepository = statOf(join(locate(dirname(path)).worktree, ".git"));
  return isInRepository ? "may be tracked by git, which could not be asked" : undefined;
}

/**
 * Moves a finding's state file to the trash, if it is still the `version` that the user was shown. With none,
 * it must not have been written since the hook last spoke.
 */
export async function trashCarrier(context: Context, findingId: string, version?: string) {
  const { db, home } = context;
  await context.refresh();
  const carrier = await inspectCarrier(context, findingId);
  const { finding, path, bytes } = carrier;
  const changed = (since: string) =>
    new Refusal(
      `${path} has changed since ${since}, so it was not moved. Look at it, then try again from the finding.`,
    );
  if (version === undefined && carrier.isNewer) throw changed("the hook last spoke");
  if (version !== undefined && version !== carrier.version) throw changed("this was offered");

  // The move is logged in this session, whose work tree must be the finding's for the rule to hear of it.
  const sessionId = finding.sessionIds.find((id) => getSession(db, id)?.worktree === finding.project) ?? null;
  const item = await moveToTrash(home, {
    ...{ kind: "hook-state", path, bytes, project: finding.project, askedFor: true },
    sessionId,
    reason: "it carried one session's words to another",
  });
  // A rename takes whatever is there by then, and a hook can write at any moment.
  const isOther = versionOf(path, await readFile(item.storedAt)) !== carrier.version;
  if (isOther && (await takeFromTrash(home, item))) throw changed("it was checked");
  logAction(home, "trash-state", `Moved the hook state ${path} to the trash`, item);

  await context.refresh();
  const summary = [
    `Moved ${path} to the trash.`,
    (await lstatOf(path)) ? "Something has already written it again." : "Nothing has written it again.",
    `The finding is ${findingById(db, finding.id)?.status === "open" ? "still open" : "resolved"}.`,
  ].join(" ");
  return { summary, trashId: item.id };
}
