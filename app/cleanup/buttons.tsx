import { restoreAction } from "@/app/_lib/actions";
import { ActionButton } from "@/components/ui/action-button";
import { type Leftover, type TrashItem, totalBytes } from "@/lib/events/leftover";
import { formatBytes, plural } from "@/lib/text/format";
import { amountOf } from "@/lib/text/leftovers";
import { type Choice, emptyTrashAction, reapAction } from "./actions";

interface ReapProps {
  choice: Choice;
  items: Leftover[];
  /** What they are, for a screen reader. */
  name: string;
}

function warningOf(items: Leftover[]): string {
  const warnings = items.flatMap(({ warning }) => warning ?? []);
  if (warnings.length > 2)
    return ` ${plural(warnings.length, "of them holds", "of them hold")} what a resume would miss.`;
  return warnings.map((warning) => ` ${warning}.`).join("");
}

const deletion = (items: Leftover[]) => ({
  title: `Delete ${amountOf(items)} for good?`,
  text: `This frees the space now, and cannot be undone.${warningOf(items)}`,
  verb: `Delete ${formatBytes(totalBytes(items))}`,
});

/** `main` is the page's own pair, which says in full what it does. */
export const ReapButtons = ({ choice, items, name, main }: ReapProps & { main?: boolean }) => (
  <div className="flex justify-end gap-1.5">
    <ActionButton
      action={reapAction.bind(null, { ...choice, purge: true })}
      confirm={deletion(items)}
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

export const ReapByNameButton = ({ choice, items, name }: ReapProps) => (
  <ActionButton
    action={reapAction.bind(null, { ...choice, byName: true })}
    undo={restoreAction}
    confirm={{
      title: `Is ${name} over?`,
      text: `Its process cannot be seen from here. If it still runs, it loses ${amountOf(items)} to the trash.${warningOf(items)}`,
      verb: "Reap it",
    }}
    label={`Reap anyway: ${name}`}
    small
  >
    Reap anyway
  </ActionButton>
);

export const EmptyTrashButton = ({ at, items }: { at: number; items: TrashItem[] }) => (
  <ActionButton action={emptyTrashAction.bind(null, at, undefined)} confirm={deletion(items)}>
    Empty the trash
  </ActionButton>
);

export const TrashButtons = ({ at, item }: { at: number; item: TrashItem }) => (
  <div className="flex justify-end gap-1.5">
    <ActionButton
      action={emptyTrashAction.bind(null, at, item.id)}
      confirm={deletion([item])}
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
