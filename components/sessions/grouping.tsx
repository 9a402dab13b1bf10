import { FolderGit2, GitFork } from "lucide-react";
import type { ReactNode } from "react";
import { ProjectName, ShortPaths } from "@/components/ui/path";
import { groupBy } from "@/domain/collections";
import type { Session } from "@/domain/sessions/session";

const repositoryOf = ({ repository, worktree }: Session) => repository ?? worktree;

/** Live sessions first, by their start: ordered by last event, they would trade places under the pointer. */
export const liveFirst = (sessions: Session[]): Session[] => [
  ...sessions.filter(({ status }) => status === "live").sort((a, b) => +b.startedAt - +a.startedAt),
  ...sessions.filter(({ status }) => status !== "live"),
];

/** By repository, then work tree, with the main one first. Groups stand in the order of their first session. */
export const byRepository = (sessions: Session[]): Session[] =>
  [...groupBy(sessions, repositoryOf)].flatMap(([main, inRepository]) =>
    [...groupBy(inRepository, ({ worktree }) => worktree)]
      .sort(([a], [b]) => Number(b === main) - Number(a === main))
      .flatMap(([, inWorktree]) => inWorktree),
  );

/** The rows that open a repository and a linked work tree, where `session` is the first of one. */
export function groupHeadings(session: Session, previous: Session | undefined, blanks: ReactNode[]) {
  const repository = repositoryOf(session);
  const opensRepository = !previous || repositoryOf(previous) !== repository;
  const opensWorktree = session.worktree !== repository && session.worktree !== previous?.worktree;
  return (
    <>
      {opensRepository && <Heading path={repository} blanks={blanks} />}
      {opensWorktree && <Heading path={session.worktree} blanks={blanks} linked />}
    </>
  );
}

const Heading = ({
  path,
  linked,
  blanks,
}: {
  path: string | null;
  linked?: boolean;
  blanks: ReactNode[];
}) => (
  <tr className={linked ? "h-7 border-t bg-canvas/60" : "h-8 border-t bg-canvas"}>
    <td colSpan={2} className="px-3">
      <div className="flex items-center gap-2 text-muted">
        {linked ? <GitFork /> : <FolderGit2 />}
        {linked ? (
          <h3 className="shrink-0 font-medium text-ink">
            <ProjectName path={path} />
          </h3>
        ) : (
          <h2 className="shrink-0 font-semibold text-ink">
            {path ? <ProjectName path={path} /> : "No project"}
          </h2>
        )}
        {linked && <span className="shrink-0 text-xs">work tree</span>}
        <code title={path ?? undefined} className="truncate text-xs">
          {path && <ShortPaths text={path} />}
        </code>
      </div>
    </td>
    {blanks.slice(2)}
  </tr>
);
