import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { getTombstone } from "@/db/queries/retention";
import { getSession } from "@/db/queries/sessions";
import { sessionsOfList } from "@/db/queries/tasks";
import type { ReapableKind } from "@/domain/cleanup/leftover";
import { listTombstone } from "@/domain/cleanup/retention";
import { isUuid } from "@/lib/claude/paths";
import {
  lostExportsIn,
  openTasksIn,
  openTodosIn,
  ownerOfDebugLog,
  ownerOfTodos,
} from "@/lib/claude/sessions/files";
import { isOurFolder } from "@/lib/platform/async-files";
import type { Context } from "@/lib/runtime/context";
import type { Find, KindRules } from "./candidate";
import { usedByDescendant } from "./descendants";
import { lingeringWriter } from "./lingering";
import { loopState } from "./loop-state";

export const kindRules: Record<ReapableKind, KindRules> = {
  "session-folder": {
    find: (context) => sessionsIn(context, context.claude.sessionFolders),
    objection: usedByDescendant,
  },

  "loop-state": loopState,

  "temp-folder": {
    async find(context) {
      const found: Find[][] = [];
      for (const root of context.claude.temp) {
        for (const { name } of await ourEntriesOf(root)) {
          if (name.startsWith(".")) continue;
          const project = join(root, name);
          const finds = await sessionsIn(context, project);
          found.push(finds.map((find) => ({ ...find, parents: [root, project] })));
        }
      }
      return found.flat();
    },
    objection: (usage, candidate) => lingeringWriter(usage, candidate) ?? usedByDescendant(usage, candidate),
  },

  "session-env": {
    find: (context) => sessionsIn(context, context.claude.sessionEnv),
    loss: ({ hooksOf }, { path, project }) => lostExportsIn(path, hooksOf(project)),
  },

  tasks: {
    find: (context) => sessionsIn(context, context.claude.tasks),
    // A shared list may have any name, even a session's id.
    objection: ({ db, clients }, { sessionId: list }) =>
      list !== null &&
      (clients.some(({ sharedList }) => sharedList === list) ||
        getTombstone(db, listTombstone(list)) ||
        sessionsOfList(db, list).some(({ id }) => id !== list))
        ? "it is a shared task list"
        : undefined,
    loss: (_, { path }) => openTasksIn(path),
  },

  todos: {
    find: (context) => sessionsIn(context, context.claude.todos, ownerOfTodos),
    loss: (_, { path }) => openTodosIn(path),
  },

  "debug-log": {
    find: (context) => sessionsIn(context, context.claude.debug, ownerOfDebugLog),
    objection: lingeringWriter,
  },
};

/** The folders in `parent` that are named after a session or, with `ownerOfFile`, such files. Never a symlink. */
async function sessionsIn(
  { db }: Context,
  parent: string,
  ownerOfFile?: (name: string) => string | undefined,
): Promise<Find[]> {
  return (await ourEntriesOf(parent)).flatMap((entry) => {
    const sessionId = ownerOfFile
      ? entry.isFile() && ownerOfFile(entry.name)
      : entry.isDirectory() && entry.name;
    if (!sessionId || !(isUuid(sessionId) || getSession(db, sessionId))) return [];
    return { path: join(parent, entry.name), sessionId, parents: [parent] };
  });
}

/** A folder that cannot be read has nothing to offer, and must not hide the others. */
const ourEntriesOf = (folder: string) =>
  isOurFolder(folder)
    .then((ours) => (ours ? readdir(folder, { withFileTypes: true }) : []))
    .catch(() => []);
