"use client";

import { ActionButton } from "@/components/actions/action-button";
import { SessionLink, type SessionsById } from "@/components/sessions/session-link";
import { Badge, Dot } from "@/components/ui/badge";
import { ProjectName } from "@/components/ui/path";
import { Table } from "@/components/ui/table";
import { Ago } from "@/components/ui/time";
import { isGoal, type Loop } from "@/domain/loops/loop";
import { isOwnLoop } from "@/domain/loops/own-loop";
import { oneLine, relativeTo } from "@/domain/text/format";
import { CancelLoopButton, type LoopActions } from "./cancel-loop-button";
import { IsolateLoopButton } from "./isolate-loop-button";

interface LoopTableProps {
  label: string;
  loops: Loop[];
  sessions: SessionsById;
  /** Why a loop cannot be isolated, by its id. */
  obstacles: Map<string, string>;
  /** Where a cancelled loop's state file is in the trash, by the loop's id. */
  restorable: Map<string, string>;
  actions: LoopActions;
}

export const LoopTable = ({ label, loops, sessions, obstacles, restorable, actions }: LoopTableProps) => (
  <Table
    label={label}
    rows={loops}
    keyOf={({ id }) => id}
    columns={[
      { name: "State", width: "w-25", cell: (loop) => <LoopState loop={loop} /> },
      { name: "Loop", cell: (loop) => <LoopName loop={loop} obstacle={obstacles.get(loop.id)} /> },
      {
        name: "Owner",
        width: "w-1/4",
        cell: ({ owner }) =>
          owner ? (
            <SessionLink id={owner} session={sessions.get(owner)} />
          ) : (
            <span className="text-muted">Not known</span>
          ),
      },
      { name: "Project", width: "w-32", optional: true, cell: ({ folder }) => <ProjectName path={folder} /> },
      {
        name: "Iteration",
        width: "w-24",
        right: true,
        cell: ({ iteration, maxIterations }) =>
          iteration !== null && (
            <>
              {iteration} <span className="text-muted">of {maxIterations || "∞"}</span>
            </>
          ),
      },
      {
        name: "Started",
        width: "w-28",
        right: true,
        optional: true,
        cell: (loop) => <Ago at={loop.startedAt} />,
      },
      {
        name: "Action",
        width: "w-40",
        right: true,
        unnamed: true,
        cell: (loop) =>
          loop.status !== "active" ? (
            <RestoreButton trashId={restorable.get(loop.id)} actions={actions} />
          ) : isGoal(loop) ? (
            <span className="text-muted text-xs">
              End with <code>/goal clear</code>
            </span>
          ) : (
            <div className="flex justify-end gap-1.5">
              {isUnscoped(loop) && !obstacles.has(loop.id) && (
                <IsolateLoopButton loopId={loop.id} actions={actions} small>
                  Isolate
                </IsolateLoopButton>
              )}
              <CancelLoopButton loopId={loop.id} actions={actions} small>
                Cancel
              </CancelLoopButton>
            </div>
          ),
      },
    ]}
  />
);

const RestoreButton = ({ trashId, actions }: { trashId: string | undefined; actions: LoopActions }) =>
  trashId && (
    <ActionButton action={actions.restore.bind(null, [trashId])} small>
      Restore
    </ActionButton>
  );

const isUnscoped = (loop: Loop) => loop.declaredOwner === null && !isOwnLoop(loop);

function LoopState({ loop }: { loop: Loop }) {
  if (loop.status === "cancelled") return <Badge>Cancelled</Badge>;
  if (loop.status === "ended") return <Badge title={loop.endReason ?? undefined}>Ended</Badge>;
  return (
    <Badge tone="loop">
      <Dot />
      Active
    </Badge>
  );
}

const LoopName = ({ loop, obstacle }: { loop: Loop; obstacle?: string }) => (
  <div className="py-1.5">
    <div className="flex items-center gap-2">
      <span title={oneLine(loop.prompt, 1000)} className="truncate font-medium">
        {oneLine(loop.prompt) || "No prompt"}
      </span>
      {loop.status === "active" && isUnscoped(loop) && (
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
