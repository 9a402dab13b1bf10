import { Sparkles } from "lucide-react";
import type { inferParserType } from "nuqs/server";
import { sessionsById } from "@/app/_lib/sessions";
import { KindBars } from "@/components/cleanup/kind-bars";
import { LeftoverTable } from "@/components/cleanup/leftover-table";
import { ReapList } from "@/components/cleanup/reap-list";
import { RecordedData } from "@/components/cleanup/recorded-data";
import { Sizing } from "@/components/cleanup/sizing";
import { TrashTable } from "@/components/cleanup/trash-table";
import { Pager, pageOf } from "@/components/navigation/pager";
import { cleanupPage, type SearchProps } from "@/components/navigation/pages";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, Section } from "@/components/ui/page";
import { named } from "@/db/queries/names";
import { groupsOf } from "@/domain/cleanup/describe-leftovers";
import {
  type Inventory,
  type Leftover,
  largestFirst,
  leftoverNouns,
  TRASH_DAYS,
  totalBytes,
} from "@/domain/cleanup/leftover";
import { formatBytes, plural } from "@/domain/text/format";
import { recordedData } from "@/lib/actions/cleanup/measure-data";
import { consoleHost } from "@/lib/runtime/console-host";
import { measureAction, metadataOnlyAction } from "./actions";
import { EmptyTrashButton, ReapAnywayButton, ReapButtons, RestoreReapButton, TrashButtons } from "./buttons";
import { sessionName } from "./wording";

export const metadata = { title: "Cleanup" };

type Params = inferParserType<typeof cleanupPage.params>;

/** More rows than anyone reads would only slow down each live refresh. */
const ROWS = 50;

function sliceOf<Row>(all: Row[], wanted: number) {
  const { page, pages, offset } = pageOf(all.length, ROWS, wanted);
  return { rows: all.slice(offset, offset + ROWS), page, pages };
}

const tally = (items: Leftover[]) => `${plural(items.length, "item")}, ${formatBytes(totalBytes(items))}`;

const listNote = (heldBack: Leftover[]) =>
  heldBack.length === 0
    ? "Largest first"
    : `Largest first. “Reap all” and “Free now” hold back ${plural(heldBack.length, "item")} that a resume would miss: pick one by its button, session or kind.`;

export default async function CleanupPage(props: SearchProps) {
  const params = await cleanupPage.load(props);
  const { inventory, progress, failure } = await consoleHost().leftoverList.read();
  return (
    <Page
      title="Cleanup"
      note="Reaping moves a leftover to the trash, and can be undone. Only deleting frees space."
      actions={<Sizing progress={progress} measure={measureAction} />}
    >
      {failure && <p className="text-danger">The leftovers could not be listed: {failure}</p>}
      {inventory && <Lists inventory={inventory} params={params} />}
      <RecordedData data={recordedData(consoleHost())} setMetadataOnly={metadataOnlyAction} />
    </Page>
  );
}

function Lists({ inventory, params }: { inventory: Inventory; params: Params }) {
  const { at, heldBack, kept, trash } = inventory;
  const leftovers = [...inventory.leftovers, ...heldBack].sort(largestFirst);
  const kind = params.kind ?? undefined;
  const href = (change: Partial<Params>) => cleanupPage.href({ ...params, ...change });
  const bySession = (items: Leftover[]) =>
    groupsOf(items, ({ sessionId }) => sessionId).flatMap((group) =>
      group.items.map((item) => ({ item, group })),
    );

  const chosen = kind ? leftovers.filter((item) => item.kind === kind) : leftovers;
  const bulk = kind ? chosen : inventory.leftovers;
  const shown = {
    leftovers: sliceOf(bySession(chosen), params.leftovers),
    kept: sliceOf(bySession(kept), params.kept),
    trash: sliceOf(trash, params.trash),
  };
  const items = [...shown.leftovers.rows, ...shown.kept.rows].map(({ item }) => item);
  const mentioned = [...items, ...shown.trash.rows].map(({ sessionId }) => sessionId);
  const sessions = sessionsById(consoleHost().db, mentioned);
  const name = (text: string) => named(consoleHost().db, text);
  const pager = (list: keyof typeof shown) => (
    <Pager
      label={`Pages of ${list}`}
      page={shown[list].page}
      pages={shown[list].pages}
      href={(page) => href({ [list]: page })}
    />
  );

  return (
    <>
      {leftovers.length === 0 ? (
        <EmptyState icon={Sparkles} title="Nothing to reap">
          A session's folders, temp files, tasks, logs and loop state appear here once the session is over.
        </EmptyState>
      ) : (
        <Section title="By kind" note={tally(leftovers)}>
          <KindBars
            groups={groupsOf(leftovers, (item) => item.kind)}
            current={kind}
            href={(next) => href({ kind: next, leftovers: 1 })}
          />
        </Section>
      )}
      {chosen.length > 0 && (
        <Section
          title="By session"
          note={kind ? `Only the kind “${leftoverNouns[kind]}”: ${tally(chosen)}` : listNote(heldBack)}
          actions={
            bulk.length > 0 && (
              <ReapButtons choice={{ at, kind }} items={bulk} name={kind ? "these" : "all"} main />
            )
          }
        >
          <LeftoverTable
            label="Leftovers"
            rows={shown.leftovers.rows}
            sessions={sessions}
            groupAction={({ key, items }) => (
              <ReapButtons
                choice={{ at, kind, sessionId: key }}
                items={items}
                name={name(sessionName(key))}
              />
            )}
            action={(item) => (
              <ReapButtons choice={{ at, path: item.path }} items={[item]} name={item.path} />
            )}
          />
          {pager("leftovers")}
        </Section>
      )}
      {trash.length > 0 && (
        <Section
          title="Trash"
          note={`${tally(trash)}, still on the disk. Each is deleted after ${TRASH_DAYS} days, unless it waits for a resume.`}
          actions={<EmptyTrashButton at={at} />}
        >
          <ReapList
            trash={trash}
            action={(reapId, amount) => <RestoreReapButton reapId={reapId} amount={amount} />}
          />
          <TrashTable
            items={shown.trash.rows}
            sessions={sessions}
            action={(item) => <TrashButtons at={at} item={item} />}
          />
          {pager("trash")}
        </Section>
      )}
      {kept.length > 0 && (
        <Section title="Kept" note={tally(kept)}>
          <LeftoverTable
            label="Kept"
            rows={shown.kept.rows.map(({ item, group }) => ({
              item: { ...item, reason: name(item.reason) },
              group,
            }))}
            sessions={sessions}
            groupAction={({ key, items }) =>
              key !== null &&
              items.some(({ goesByName }) => goesByName) && (
                <ReapAnywayButton at={at} sessionId={key} name={name(sessionName(key))} />
              )
            }
          />
          {pager("kept")}
        </Section>
      )}
    </>
  );
}
