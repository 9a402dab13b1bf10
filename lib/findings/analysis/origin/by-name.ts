import { shortPluginName } from "@/domain/hooks/name";
import { shortId } from "@/domain/text/format";
import { pluginOf } from "@/lib/findings/analysis/loops/starts";
import { type Deed, peersAt } from "./deeds";
import { isCode, isLog, isSameFile, isStateFile, marks, sessionIdsIn, stemOfFile } from "./files";
import type { Inquiry, Lead } from "./inquiry";
import { wordsIn } from "./passage";
import { isRefusal } from "./sayings";
import { deedsBehind } from "./writer";

/**
 * The sessions that a hook points at by a name. That one of them edited a named file is no tie, for any linter
 * names it: the name must have reached the hook through a state file, or from its own plugin's command.
 */
export function leadsByName(inquiry: Inquiry): Lead[] {
  const { names, saying, isKin } = inquiry;
  const deeds = [...inquiry.deeds, ...deedsBehind(inquiry, ({ marks }) => marks.join("\n"))].sort(
    (a, b) => +b.at - +a.at,
  );
  const byFile = names.flatMap((name) => {
    const lead = byMarker(inquiry, deeds, name) ?? byCommand(inquiry, deeds, name);
    return lead ? { ...lead, tie: "file name" as const, words: name } : [];
  });
  const byId = isRefusal(saying) ? bySessionId(inquiry, deeds) : [];
  // Whoever a lock names holds it, whatever the times suggest.
  const leads = byId.length > 0 ? byId : byFile;
  return leads.filter(({ deed }) => !isKin(deed.sessionId));
}

type Way = Pick<Lead, "deed" | "carrier">;

function byMarker({ session, saying }: Inquiry, deeds: readonly Deed[], name: string): Way | undefined {
  const deed = deeds.find(
    ({ file, text }) =>
      file &&
      isStateFile(file, session.worktree) &&
      !isLog(file) &&
      !isSameFile(file, name) &&
      marks(text, name),
  );
  const itself = ({ file }: Deed) => file && isSameFile(file, name) && isStateFile(file, session.worktree);
  // The session goes on to write the file that it is told to, which does not make it its own.
  const found =
    deed ?? (isRefusal(saying) ? deeds.find((one) => itself(one) && !one.replaced?.trim()) : undefined);
  return found && { deed: found, carrier: found.file };
}

/** A command of the hook's own plugin was given the name, or made the file. */
function byCommand(inquiry: Inquiry, deeds: readonly Deed[], name: string): Way | undefined {
  if (isCode(name) || !isRefusal(inquiry.saying)) return undefined;
  const stem = wordsIn(stemOfFile(name)).join(" ");
  for (const deed of deeds) {
    const isGiven = deed.command && stem && ` ${wordsIn(deed.text).join(" ")} `.includes(` ${stem} `);
    const isMade = deed.file && isSameFile(deed.file, name) && !deed.replaced?.trim();
    const turn = deeds.find(
      ({ kind, sessionId, at }) => kind === "prompt" && sessionId === deed.sessionId && at <= deed.at,
    );
    if ((isGiven || isMade) && [deed, turn].some((one) => one && isOfPlugin(inquiry, one)))
      return { deed, carrier: isMade ? deed.file : undefined };
  }
  return undefined;
}

export function isOfPlugin({ history, author, saying, session }: Inquiry, deed: Deed): boolean {
  const { command, sessionId, id, kind } = deed;
  if (!command || history.session(sessionId)?.worktree !== session.worktree) return false;
  const plugins = author.command ? author.definitions.flatMap(({ plugin }) => plugin ?? []) : [];
  const roots = [saying.run.pluginRoot, ...plugins.map(({ root }) => root)];
  if (roots.some((root) => root && command.startsWith(`${root}/`))) return true;

  const event =
    history.event(kind === "prompt" ? "UserPromptSubmit" : "PreToolUse", id) ??
    history.event("UserPromptSubmit", id);
  const start = event && {
    event,
    sessionId,
    name: command,
    form: "command" as const,
    text: "",
    loopLike: false,
  };
  const plugin = start && pluginOf(history, start);
  return [saying.run.plugin, ...plugins.map(({ name }) => name)].some(
    (name) => name && shortPluginName(name) === plugin,
  );
}

function bySessionId(inquiry: Inquiry, deeds: readonly Deed[]): Lead[] {
  const { history, saying, traces, names, isKin } = inquiry;
  const peers = peersAt(history, saying.at).map(({ id }) => id);
  const whole = sessionIdsIn(saying.text);
  const short = peers.filter((id) => !whole.includes(id) && saying.text.includes(shortId(id)));
  return [...whole, ...short].flatMap((sessionId) => {
    if (isKin(sessionId)) return [];
    const own = deeds.filter((deed) => deed.sessionId === sessionId);
    const lock = traces.find(({ path, sessionIds }) => sessionIds.includes(sessionId) && !isLog(path));
    const touched = history.rows(["PreToolUse"], { sessionId, to: saying.at, latest: 50 });
    const row =
      touched.findLast(({ file }) => file && names.some((name) => isSameFile(file, name))) ??
      history.rows(["SessionStart", "UserPromptSubmit"], { sessionId, to: saying.at, latest: 1 })[0];
    const deed =
      own.find(({ file, text }) => file && (file === lock?.path || text.includes(sessionId))) ??
      (row && { id: row.id, at: row.at, sessionId, kind: "hook" as const, text: "", file: lock?.path });
    const words = whole.includes(sessionId) ? sessionId : shortId(sessionId);
    return deed ? { deed, carrier: deed.file, tie: "session id" as const, words } : [];
  });
}
