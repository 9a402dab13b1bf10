import { join } from "node:path";
import { listEvents } from "@/db/queries/events";
import { listLoops } from "@/db/queries/loops";
import { getSession, listSessions } from "@/db/queries/sessions";
import { isStateOf, readLoopFile } from "@/lib/claude/loop-state";
import { isUuid } from "@/lib/claude/paths";
import { dataOf } from "@/lib/events/kinds";
import type { LeftoverKind } from "@/lib/events/leftover";
import type { Loop } from "@/lib/events/loop";
import { isOver, type Session } from "@/lib/events/session";
import { isOurFolder, namesIn } from "@/lib/home/trash-files";
import { oneLine, shortId } from "@/lib/text/format";
import type { Context } from "./context";

/** Something that is a leftover if its session is over. */
export interface Candidate {
  path: string;
  kind: LeftoverKind;
  sessionId: string | null;
  /** Set when it lies in a project of its own, whichever its session's is. */
  project?: string;
  loop?: Loop;
}

interface KindRules {
  find(context: Context): Promise<Candidate[]>;
  /** Why it must stay even if its session is over. Asked again just before it is removed. */
  objection(context: Context, candidate: Candidate): Promise<string | undefined>;
}

export const leftoverKinds: Record<LeftoverKind, KindRules> = {
  "session-folder": {
    async find({ db, claude }) {
      if (!(await isOurFolder(claude.sessionFolders))) return [];
      const found: Candidate[] = [];
      for (const name of await namesIn(claude.sessionFolders)) {
        const path = join(claude.sessionFolders, name);
        if ((isUuid(name) || getSession(db, name)) && (await isOurFolder(path))) {
          found.push({ path, kind: "session-folder", sessionId: name });
        }
      }
      return found;
    },
    async objection({ db, claude }, { path }) {
      if (!(await isOurFolder(claude.sessionFolders)) || !(await isOurFolder(path))) {
        return "it is no longer a folder of yours";
      }
      const [tenant] = running(listSessions(db, { project: path }).items);
      return tenant && `session ${shortId(tenant.id)} works in it`;
    },
  },

  "loop-state": {
    find: async ({ db }) =>
      listLoops(db, { status: "active" }).map((loop) => ({
        path: loop.path,
        kind: "loop-state",
        sessionId: loop.owner,
        project: loop.folder,
        loop,
      })),
    async objection(context, { loop }) {
      if (!loop || !isStateOf(loop, readLoopFile(loop.path))) return "another loop has taken its place";
      const neighbours = running(listSessions(context.db, { project: loop.worktree }).items);
      const driven = neighbours.find((session) => isDrivenBy(context, session, loop));
      if (driven) return `it still drives session ${shortId(driven.id)}`;
      const [suspect] = loop.owner === null ? neighbours : [];
      return suspect && `its owner is not known, and may be session ${shortId(suspect.id)}`;
    },
  },
};

const running = (sessions: Session[]) => sessions.filter(({ status }) => !isOver(status));

/** Whether the loop's prompt has blocked this session's Stop, and no loop of its own explains that. */
function isDrivenBy({ db }: Context, session: Session, loop: Loop): boolean {
  const prompt = oneLine(loop.prompt).replace(/…$/, "");
  const hasOwn = listLoops(db, { worktree: loop.worktree, status: "active" }).some(
    (other) => other.id !== loop.id && other.owner === session.id && other.prompt === loop.prompt,
  );
  if (prompt === "" || hasOwn) return false;
  const blocks = listEvents(db, { sessionId: session.id, kinds: ["stop.block"], from: loop.startedAt });
  return blocks.items.some(({ data }) => oneLine(dataOf("stop.block", data).reason, 2000).includes(prompt));
}
