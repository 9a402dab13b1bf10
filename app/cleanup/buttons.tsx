import { restoreAction } from "@/app/_lib/actions";
import { ActionButton } from "@/components/actions/action-button";
import { type Leftover, type TrashItem, totalBytes } from "@/domain/cleanup/leftover";
import { formatBytes } from "@/domain/text/format";
import {
  askToDelete,
  askToEmptyTrash,
  askToReapAnyway,
  type Choice,
  goAheadAction,
  reapAction,
} from "./actions";

interface ReapProps {
  choice: Choice;
  items: Leftover[];
  /** What they are, for a screen reader. */
  name: string;
}

/** `main` is the page's own pair, which says in full what it does. */
export const ReapButtons = ({ choice, items, name, main }: ReapProps & { main?: boolean }) => (
  <div className="flex justify-end gap-1.5">
    <ActionButton
      inquire={askToDelete.bind(null, choice)}
      action={goAheadAction}
      label={main ? undefined : `Delete ${name}`}
      variant={main ? "secondary" : "quiet"}
      small={!main}
    >
      {main ? `Free ${formatBytes(totalBytes(items))} now` : "Delete"}
    </ActionButton>
    <ActionButton
      action={reapAction.bind(null, choice)}
      undo={restoreAction}
      label={`Reap ${name}`}
      variant={main ? "primary" : "secondary"}
      small={!main}
    >
      {main ? `Reap ${name}` : "Reap"}
    </ActionButton>
  </div>
);

export const ReapAnywayButton = ({
  at,
  sessionId,
  name,
}: {
  at: number;
  sessionId: string;
  name: string;
}) => (
  <ActionButton
    inquire={askToReapAnyway.bind(null, at, sessionId)}
    action={goAheadAction}
    undo={restoreAction}
    label={`Reap anyway: ${name}`}
    small
  >
    Reap anyway
  </ActionButton>
);

export const EmptyTrashButton = ({ at }: { at: number }) => (
  <ActionButton inquire={askToEmptyTrash.bind(null, at, undefined)} action={goAheadAction}>
    Empty the trash
  </ActionButton>
);

export const TrashButtons = ({ at, item }: { at: number; item: TrashItem }) => (
  <div className="flex justify-end gap-1.5">
    <ActionButton
      inquire={askToEmptyTrash.bind(null, at, item.id)}
      action={goAheadAction}
      label={`Delete ${item.path} from the trash`}
      variant="quiet"
      small
    >
      Delete
    </ActionButton>
    {!item.halfDeleted && (
      <ActionButton action={restoreAction.bind(null, [item.id])} label={`Restore ${item.path}`} small>
        Restore
      </ActionButton>
    )}
  </div>
);

export const RestoreReapButton = ({ reapId, amount }: { reapId: string; amount: string }) => (
  <ActionButton action={restoreAction.bind(null, [reapId])} label={`Restore all ${amount}`} small>
    Restore all
  </ActionButton>
);
