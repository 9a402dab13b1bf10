import { Repeat } from "lucide-react";
import { fixActions } from "@/app/_lib/fix-actions";
import { sessionsById } from "@/app/_lib/sessions";
import { LoopTable } from "@/components/loops/loop-table";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, Section } from "@/components/ui/page";
import { openFindingsOf } from "@/db/queries/findings";
import { historyOf } from "@/db/queries/history";
import { listLoopsAndGoals } from "@/db/queries/loops";
import { named } from "@/db/queries/names";
import { isHijack } from "@/domain/findings/finding";
import { listRestorable } from "@/lib/actions/loops/list-restorable";
import { whyNotIsolable } from "@/lib/findings/analysis/loops/isolation";
import { consoleHost } from "@/lib/runtime/console-host";

export const metadata = { title: "Loops" };

const pastLimit = 100;

export default async function LoopsPage() {
  const { db } = consoleHost();
  const loops = listLoopsAndGoals(db);
  const active = loops.filter(({ status }) => status === "active");
  const past = loops.filter(({ status }) => status !== "active");
  const latest = past.slice(0, pastLimit);
  const owners = [...active, ...latest].map(({ owner }) => owner);
  const obstacles = new Map(
    active.flatMap((loop) => {
      const obstacle = whyNotIsolable(historyOf(db, loop.worktree, new Date()), loop);
      return obstacle ? [[loop.id, named(db, obstacle)]] : [];
    }),
  );
  const restorable = await listRestorable(consoleHost(), latest);
  const hijacks = new Map(
    openFindingsOf(db, ["loop-hijack"])
      .filter(isHijack)
      .map(({ loopId, id }) => [loopId, id]),
  );
  const shared = { sessions: sessionsById(db, owners), obstacles, hijacks, restorable, actions: fixActions };

  return (
    <Page title="Loops" note="Stop hooks that feed a session the same prompt again.">
      <Section title="Active">
        {active.length > 0 ? (
          <LoopTable label="Active loops" loops={active} {...shared} />
        ) : (
          <EmptyState icon={Repeat} title="No loop is running">
            A loop appears here as soon as a plugin writes its state file, or a session is given a /goal.
          </EmptyState>
        )}
      </Section>
      {past.length > 0 && (
        <Section title="Over" note={past.length > pastLimit && `The latest ${pastLimit} of ${past.length}.`}>
          <LoopTable label="Loops that are over" loops={latest} {...shared} />
        </Section>
      )}
    </Page>
  );
}
