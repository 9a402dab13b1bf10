import { Folder, GitBranch, MessageSquareText } from "lucide-react";
import type { ReactNode } from "react";
import type { Action } from "@/components/actions/outcome";
import { contextPage } from "@/components/navigation/pages";
import { ButtonLink } from "@/components/ui/button";
import { ProjectName } from "@/components/ui/path";
import { Ago } from "@/components/ui/time";
import type { Session } from "@/domain/sessions/session";
import { formatCount } from "@/domain/text/format";
import { ExportButton } from "./export-button";
import { ForgetButton } from "./forget-button";
import { Relatives } from "./relatives";
import { ShortId, sessionTitle } from "./session-link";
import { SessionState } from "./session-state";

interface HeaderProps {
  session: Session;
  relatives?: Session[];
  /** List items that say how long it is. */
  extent: ReactNode;
  forget: Action<string>;
}

export const SessionHeader = ({ session, relatives = [], extent, forget }: HeaderProps) => (
  <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-1 border-b px-4 py-2.5">
    <div className="flex min-w-0 items-center gap-2.5">
      <h1 className="truncate font-semibold text-base tracking-tight">{sessionTitle(session)}</h1>
      <ShortId id={session.id} />
      <SessionState session={session} />
    </div>
    <ul className="wrap-anywhere flex flex-wrap gap-x-4 text-muted *:flex *:items-center *:gap-1">
      <li className="gap-x-3! empty:hidden!">
        <Relatives session={session} among={relatives} />
      </li>
      {session.project && (
        <li>
          <Folder />
          <ProjectName path={session.project} />
        </li>
      )}
      {session.branch && (
        <li>
          <GitBranch />
          {session.branch}
        </li>
      )}
      {extent}
      <li>{formatCount(session.tokens)} tokens</li>
      {session.costUsd !== null && <li>${session.costUsd.toFixed(2)}</li>}
      {session.clientVersion && <li>Claude Code {session.clientVersion}</li>}
      <li>
        Started <Ago at={session.startedAt} />
      </li>
      <li className="-my-1 -mr-2">
        <ButtonLink
          variant="quiet"
          small
          href={contextPage.href({ session: session.id })}
          title="What hooks told the model"
        >
          <MessageSquareText />
          Told the model
        </ButtonLink>
        <ExportButton sessionIds={[session.id]} />
        <ForgetButton sessionId={session.id} forget={forget} />
      </li>
    </ul>
  </div>
);
