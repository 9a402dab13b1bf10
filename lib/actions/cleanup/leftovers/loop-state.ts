import { listEvents } from "@/db/queries/events";
import { activeLoops, listLoops } from "@/db/queries/loops";
import { listSessions } from "@/db/queries/sessions";
import { WITHHELD } from "@/domain/cleanup/retention";
import { dataOf } from "@/domain/kinds";
import type { Loop } from "@/domain/loops/loop";
import type { Session } from "@/domain/sessions/session";
import { oneLine, shortId } from "@/domain/text/format";
import { isStateOf, readLoopFile } from "@/lib/claude/loops/state";
import type { Context } from "@/lib/runtime/context";
import type { KindRules } from "./candidate";

export const loopState: KindRules = {
  find: async ({ db }) =>
    activeLoops(db).map((loop) => ({
      path: loop.path,
      sessionId: loop.owner,
      project: loop.folder,
      loop,
    })),

  objection(usage, { loop }) {
    if (!loop || !isStateOf(loop, readLoopFile(loop.path))) return "another loop has taken its place";
    const neighbours = listSessions(usage.db, {
      project: loop.worktree,
      statuses: ["live", "unknown"],
    }).items.filter(({ id }) => id !== loop.owner);
    const driven = neighbours.find((session) => isDrivenBy(usage, session, loop));
    if (driven) return `it still drives session ${shortId(driven.id)}`;
    const [suspect] = loop.owner === null ? neighbours : [];
    return suspect && `its owner is not known, and may be session ${shortId(suspect.id)}`;
  },

  // From the trash, a resume brings it back.
  loss: (_, { loop }, { purge }) => (purge && loop?.declaredOwner ? "its loop" : undefined),
};

/** Whether the loop's prompt has blocked this session's Stop, and no loop of its own explains that. */
function isDrivenBy({ db }: Context, session: Session, loop: Loop): boolean {
  const prompt = oneLine(loop.prompt).replace(/…$/, "");
  const hasOwn = listLoops(db, { worktree: loop.worktree, status: "active" }).some(
    (other) => other.id !== loop.id && other.owner === session.id && other.prompt === loop.prompt,
  );
  if (prompt === "" || (hasOwn && prompt !== WITHHELD)) return false;
  const blocks = listEvents(db, { sessionId: session.id, kinds: ["stop.block"], from: loop.startedAt });
  const mayQuoteIt = (reason: string) =>
    [reason, prompt].includes(WITHHELD) || oneLine(reason, 2000).includes(prompt);
  return blocks.items.some(({ data }) => mayQuoteIt(dataOf("stop.block", data).reason));
}
