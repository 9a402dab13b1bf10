import { Inbox, ShieldCheck } from "lucide-react";
import { installAction } from "@/app/_lib/actions";
import { FindingCards } from "@/app/_lib/finding-cards";
import { fixActions } from "@/app/_lib/fix-actions";
import { currentInstallPlan } from "@/app/_lib/install-plan";
import { FindingStrip } from "@/components/findings/finding-strip";
import { InstallOffer, InstallRefused } from "@/components/install/install-offer";
import { SessionTable } from "@/components/sessions/session-table";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, panelClass, Section } from "@/components/ui/page";
import { listFindings } from "@/db/queries/findings";
import { listSessions } from "@/db/queries/sessions";
import { consoleHost } from "@/lib/actions/console";
import { isInstalled } from "@/lib/actions/install";
import { plural } from "@/lib/text/format";
import { messageOf } from "@/lib/text/refusal";

export default function OverviewPage() {
  const host = consoleHost();
  const open = listFindings(host.db, { status: "open" }).items;
  const resolved = listFindings(host.db, { status: "resolved", limit: 3 }).items;
  const live = listSessions(host.db, { statuses: ["live", "unknown"] }).items;
  const recent = listSessions(host.db, { statuses: ["ended", "dead"], limit: 8 }).items;
  const projects = [...new Set([...live, ...recent].flatMap(({ project }) => project ?? []))];
  const installed = isInstalled(host, projects);

  return (
    <Page
      title="Overview"
      note={`${plural(open.length, "open finding")}, ${plural(live.length, "live session")}.`}
    >
      {!installed && <Install />}
      {open.length > 0 && (
        <Section title="Needs attention">
          <FindingCards findings={open} />
        </Section>
      )}
      {open.length === 0 && installed && (
        <p className="flex items-center gap-2 rounded-lg bg-good-soft px-4 py-2.5 font-medium text-good">
          <ShieldCheck />
          Nothing needs attention.
        </p>
      )}
      <Section title="Live now">
        {live.length > 0 ? (
          <SessionTable label="Live sessions" sessions={live} findings={open} />
        ) : (
          <EmptyState icon={Inbox} title="No session is running">
            Start Claude Code in any project, and it appears here.
          </EmptyState>
        )}
      </Section>
      {resolved.length > 0 && (
        <Section title="Recently resolved" actions={<SeeAll href="/interference" noun="findings" />}>
          <div className={panelClass}>
            <FindingStrip findings={resolved} actions={fixActions} />
          </div>
        </Section>
      )}
      {recent.length > 0 && (
        <Section title="Recently ended" actions={<SeeAll href="/sessions" noun="sessions" />}>
          <SessionTable label="Recently ended sessions" sessions={recent} findings={open} />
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
