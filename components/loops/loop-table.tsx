"use client";

import { ActionButton } from "@/components/actions/action-button";
import type { SessionsById } from "@/components/sessions/session-link";
import { Table } from "@/components/ui/table";
import { Ago } from "@/components/ui/time";
import { isGoal, type Loop } from "@/domain/loops/loop";
import { CancelLoopButton, type LoopActions } from "./cancel-loop-button";
import { IsolateLoopButton } from "./isolate-loop-button";
import { isUnscoped, LoopName, LoopOwner, LoopState } from "./loop-cells";

interface LoopTableProps {
  label: string;
  loops: Loop[];
  sessions: SessionsById;
  /** Why a loop cannot be isolated, by its id. */
  obstacles: Map<string, string>;
  /** The finding of a loop that has captured a session, by the loop's id. */
  hijacks: Map<string | null, string>;
  /** Where a cancelled loop's state file is in the trash, by the loop's id. */
  restorable: Map<string, string>;
  actions: LoopActions;
}

export const LoopTable = ({
  label,
  loops,
  sessions,
  obstacles,
  hijacks,
  restorable,
  actions,
}: LoopTableProps) => (
  <Table
    label={label}
    rows={loops}
    keyOf={({ id }) => id}
    columns={[
      { name: "State", width: "w-28", cell: (loop) => <LoopState loop={loop} /> },
      {
        name: "Loop",
        cell: (loop) => (
          <LoopName loop={loop} obstacle={obstacles.get(loop.id)} hijack={hijacks.get(loop.id)} />
        ),
      },
      {
        name: "Owner",
        cell: (loop) => <LoopOwner loop={loop} sessions={sessions} />,
      },
      {
        name: "Iteration",
        width: "w-24",
        right: true,
        cell: ({ iteration, maxIterations, status }) =>
          iteration !== null && (
            <>
              {iteration}{" "}
              {(maxIterations || status === "active") && (
                <span className="text-muted">of {maxIterations || "∞"}</span>
              )}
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
