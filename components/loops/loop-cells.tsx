import { findingHref } from "@/components/findings/finding-label";
import { Link } from "@/components/navigation/link";
import { type SessionsById, sessionHref, sessionTitle } from "@/components/sessions/session-link";
import { Badge, Dot } from "@/components/ui/badge";
import { ProjectName } from "@/components/ui/path";
import type { Loop } from "@/domain/loops/loop";
import { isOwnLoop } from "@/domain/loops/own-loop";
import { oneLine, relativeTo, shortId } from "@/domain/text/format";

export const isUnscoped = (loop: Loop) => loop.declaredOwner === null && !isOwnLoop(loop);

/** The other reasons are words already. */
const endings: Record<string, string> = {
  limit: "at its limit",
  promise: "promise kept",
  removed: "file removed",
  met: "goal met",
  impossible: "given up",
  exited: "session exited",
};

export function LoopState({ loop: { status, endReason } }: { loop: Loop }) {
  if (status === "cancelled") return <Badge>Cancelled</Badge>;
  if (status === "active") {
    return (
      <Badge tone="loop">
        <Dot />
        Active
      </Badge>
    );
  }
  return (
    <>
      <Badge>Ended</Badge>{" "}
      {endReason && <span className="text-muted text-xs sm:block">{endings[endReason] ?? endReason}</span>}
    </>
  );
}

export const LoopName = ({ loop, obstacle, hijack }: { loop: Loop; obstacle?: string; hijack?: string }) => (
  <div className="py-1.5">
    <div className="flex items-center gap-2">
      <span title={oneLine(loop.prompt, 1000)} className="truncate font-medium">
        {oneLine(loop.prompt) || "No prompt"}
      </span>
      {hijack && (
        <Link href={findingHref(hijack)} className="flex hover:underline">
          <Badge tone="danger" title="It has captured a session that did not start it.">
            Hijack
          </Badge>
        </Link>
      )}
      {!hijack && loop.status === "active" && isUnscoped(loop) && (
        <Badge
          tone="warning"
          title="Its state file names no owner, so it can capture any session in the project."
        >
          Unscoped
        </Badge>
      )}
      {loop.damage && (
        <Badge tone="danger" title={loop.damage}>
          Damaged
        </Badge>
      )}
    </div>
    <p title={loop.path} className="truncate text-muted text-xs">
      {loop.plugin} · <code>{relativeTo(loop.folder, loop.path)}</code>
    </p>
    {isUnscoped(loop) && obstacle && (
      <p className="whitespace-normal text-muted text-xs">It cannot be isolated, because {obstacle}.</p>
    )}
  </div>
);

export function LoopOwner({ loop: { owner, folder }, sessions }: { loop: Loop; sessions: SessionsById }) {
  const session = owner === null ? undefined : sessions.get(owner);
  return (
    <>
      {session ? (
        <Link href={sessionHref(session.id)} className="block truncate font-medium hover:underline">
          {sessionTitle(session)}
        </Link>
      ) : (
        <p className="text-muted">{owner ? "Not recorded" : "Not known"}</p>
      )}
      <p className="truncate text-muted text-xs">
        <ProjectName path={folder} />
        {owner && (
          <>
            {" · "}
            <code title={owner}>{shortId(owner)}</code>
          </>
        )}
      </p>
    </>
  );
}
