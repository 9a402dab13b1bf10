import { caughtUp } from "@/cli/context";
import { type ListOptions, listCommand, sayList } from "@/cli/list";
import { listNamesakes } from "@/db/queries/namesakes";
import { listSessions } from "@/db/queries/sessions";
import { projectName } from "@/domain/sessions/project-name";
import { isImported } from "@/domain/sessions/session";
import { formatAgo, oneLine, shortId } from "@/domain/text/format";

export const sessionsCommand = listCommand(
  "sessions",
  "list sessions, the most recently active first",
).action(async (options: ListOptions) => {
  const { db } = await caughtUp(options);
  const namesakes = listNamesakes(db);
  const now = new Date();
  sayList(listSessions(db, { ...options, withoutLoneEnds: !options.json }).items, options, {
    empty: "No sessions yet. Run `hookscope install`, then start Claude Code.",
    columns: {
      id: ({ id }) => shortId(id),
      status: ({ status, activity, worktree }) =>
        isImported(worktree) ? "imported" : status === "live" ? `live, ${activity}` : status,
      project: ({ project }) => project && projectName(project, namesakes),
      "last event": ({ lastEventAt }) => formatAgo(lastEventAt, now),
      title: ({ title }) => title && oneLine(title, 60),
    },
  });
});
