import { Inbox, ShieldCheck } from "lucide-react";
import { installAction } from "@/app/_lib/actions";
import { currentMutes, FindingCards } from "@/app/_lib/finding-cards";
import { currentInstallPlan } from "@/app/_lib/install-plan";
import { SessionList } from "@/app/_lib/session-list";
import { FindingLines } from "@/components/findings/finding-lines";
import { MutedNote } from "@/components/inbox/mutes";
import { InstallOffer, InstallRefused } from "@/components/install/install-offer";
import { sessionsPage } from "@/components/navigation/pages";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, Section } from "@/components/ui/page";
import { listFindings } from "@/db/queries/findings";
import { countFindings, worstFindings } from "@/db/queries/inbox";
import { countHidden } from "@/db/queries/mutes";
import { nameFindings } from "@/db/queries/names";
import { listSessions } from "@/db/queries/sessions";
import { messageOf } from "@/domain/errors";
import { headlineOf } from "@/domain/findings/finding";
import { plural } from "@/domain/text/format";
import { isInstalled } from "@/lib/actions/install/install";
import { consoleHost } from "@/lib/runtime/console-host";

const MOST_LISTED = 25;

export default function OverviewPage() {
  const host = consoleHost();
  const open = worstFindings(host.db, { status: ["open"] }, MOST_LISTED);
  const openCount = countFindings(host.db, { status: ["open"] });
  const resolved = nameFindings(host.db, listFindings(host.db, { status: "resolved", limit: 3 }).items);
  const mutes = currentMutes();
  // By their start, since sessions that are at work would change places with every event.
  const live = listSessions(host.db, { statuses: ["live", "unknown"], withoutLoneEnds: true }).items.sort(
    (a, b) => +b.startedAt - +a.startedAt,
  );
  const recent = listSessions(host.db, {
    statuses: ["ended", "dead"],
    withoutLoneEnds: true,
    limit: 8,
  }).items;
  const projects = [...new Set([...live, ...recent].flatMap(({ project }) => project ?? []))];
  const installed = isInstalled(host, projects);

  return (
    <Page
      title="Overview"
      note={`${plural(openCount, "open finding")}, ${plural(live.length, "live session")}.`}
    >
      {!installed && <Install />}
      <MutedNote mutes={mutes} hidden={countHidden(host.db, mutes)} />
      {open.length > 0 && (
        <Section title="Needs attention" actions={<SeeAll href="/findings" noun="findings" />}>
          <FindingCards findings={open.slice(0, 1)} />
          {open.length > 1 && (
            <FindingLines label="Other open findings" findings={open.slice(1).map(headlineOf)} />
          )}
        </Section>
      )}
      {open.length === 0 && installed && (
        <p className="flex items-center gap-2 rounded-lg bg-good-soft px-4 py-2.5 font-medium text-good">
          <ShieldCheck />
          Nothing needs attention{mutes.length > 0 && ", unless it is muted"}.
        </p>
      )}
      <Section
        title="Live now"
        actions={
          live.length > MOST_LISTED && (
            <SeeAll href={sessionsPage.href({ state: "live" })} noun="live sessions" />
          )
        }
      >
        {live.length > 0 ? (
          <SessionList label="Live sessions" sessions={live.slice(0, MOST_LISTED)} />
        ) : (
          <EmptyState icon={Inbox} title="No session is running">
            Start Claude Code in any project, and it appears here.
          </EmptyState>
        )}
      </Section>
      {resolved.length > 0 && (
        <Section title="Recently resolved" actions={<SeeAll href="/findings" noun="findings" />}>
          <FindingLines label="Resolved findings" findings={resolved.map(headlineOf)} />
        </Section>
      )}
      {recent.length > 0 && (
        <Section title="Recently ended" actions={<SeeAll href="/sessions" noun="sessions" />}>
          <SessionList label="Recently ended sessions" sessions={recent} />
        </Section>
      )}
    </Page>
  );
}

const SeeAll = ({ href, noun }: { href: string; noun: string }) => (
  <ButtonLink href={href} variant="quiet" small>
    All {noun}
  </ButtonLink>
);

function Install() {
  try {
    return <InstallOffer plan={currentInstallPlan(consoleHost())} install={installAction} />;
  } catch (error) {
    return <InstallRefused reason={messageOf(error)} />;
  }
}
