import { Sparkles, Trash2 } from "lucide-react";
import { reapAction, restoreAction } from "@/app/_lib/actions";
import { sessionsById } from "@/app/_lib/sessions";
import { LeftoverTable } from "@/components/cleanup/leftover-table";
import { ActionButton } from "@/components/ui/action-button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, Section } from "@/components/ui/page";
import { Ago } from "@/components/ui/time";
import { consoleHost } from "@/lib/actions/console";
import { findLeftovers } from "@/lib/actions/leftovers";
import { type Leftover, totalBytes } from "@/lib/events/leftover";
import { listTrash } from "@/lib/home/trash";
import { formatBytes, plural } from "@/lib/text/format";

export const metadata = { title: "Cleanup" };

const tally = (items: Leftover[]) =>
  items.length > 0 && `${plural(items.length, "item")}, ${formatBytes(totalBytes(items))}`;

const reasonOf = ({ reason }: Leftover) => reason;

const reaping = (items: Leftover[]) => ({
  action: reapAction.bind(
    null,
    items.map(({ path }) => path),
  ),
  undo: restoreAction,
});

export default async function CleanupPage() {
  const host = consoleHost();
  const [{ leftovers, kept }, trash] = await Promise.all([findLeftovers(host), listTrash(host.home)]);
  const mentioned = [...leftovers, ...kept, ...trash].map(({ sessionId }) => sessionId);
  const sessions = sessionsById(host.db, mentioned);

  return (
    <Page title="Cleanup" note="What sessions left behind. Reaping moves it to the trash, and can be undone.">
      <Section
        title="Leftovers"
        note={tally(leftovers)}
        actions={
          leftovers.length > 0 && (
            <ActionButton {...reaping(leftovers)} variant="primary">
              <Trash2 />
              Reap all
            </ActionButton>
          )
        }
      >
        {leftovers.length > 0 ? (
          <LeftoverTable
            label="Leftovers"
            items={leftovers}
            sessions={sessions}
            detail={{ name: "Why it may go", cell: reasonOf }}
            action={(item) => (
              <ActionButton {...reaping([item])} label={`Reap ${item.path}`} small>
                Reap
              </ActionButton>
            )}
          />
        ) : (
          <EmptyState icon={Sparkles} title="Nothing to reap">
            A session's folder and loop state appear here once the session is over.
          </EmptyState>
        )}
      </Section>
      {kept.length > 0 && (
        <Section title="Kept" note={tally(kept)}>
          <LeftoverTable
            label="Kept"
            items={kept}
            sessions={sessions}
            detail={{ name: "Why it stays", cell: reasonOf }}
          />
        </Section>
      )}
      {trash.length > 0 && (
        <Section title="Trash" note={tally(trash)}>
          <LeftoverTable
            label="Trash"
            items={trash}
            sessions={sessions}
            keyOf={({ id }) => id}
            detail={{ name: "Moved here", cell: ({ trashedAt }) => <Ago at={trashedAt} /> }}
            action={({ id, path }) => (
              <ActionButton action={restoreAction.bind(null, [id])} label={`Restore ${path}`} small>
                Restore
              </ActionButton>
            )}
          />
        </Section>
      )}
    </Page>
  );
}
