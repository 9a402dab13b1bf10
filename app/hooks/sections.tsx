import { sessionsById } from "@/app/_lib/sessions";
import { FailureTable } from "@/components/hooks/failure-table";
import { HookSwitches } from "@/components/hooks/switches";
import { WaitTable } from "@/components/hooks/wait-table";
import { UninstallButton } from "@/components/install/uninstall-button";
import type { hooksPage } from "@/components/navigation/pages";
import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { getEvent } from "@/db/queries/events";
import { listSessions } from "@/db/queries/sessions";
import { hooksUnder, totalsOf } from "@/domain/hooks/report";
import { describeFailure } from "@/domain/hooks/run";
import { dataOf } from "@/domain/kinds";
import { plural } from "@/domain/text/format";
import { replayCommand } from "@/lib/actions/hooks/replay";
import { canReplay, listFailures, type ReportedHook } from "@/lib/actions/hooks/report";
import { reportWaits } from "@/lib/actions/hooks/report-waits";
import { switchesIn } from "@/lib/actions/install/flip-switch";
import { editedFiles } from "@/lib/actions/install/install";
import { consoleHost } from "@/lib/runtime/console-host";
import { flipAction, previewFlipAction, uninstallAction } from "./actions";
import type { Scope } from "./scope";

type Params = Awaited<ReturnType<typeof hooksPage.load>>;

export interface SectionProps {
  scope: Scope;
  params: Params;
  /** This page, with some parameters changed. */
  href(changes: Partial<Params>): string;
}

type WithHooks = SectionProps & { hooks: ReportedHook[] };

const FAILURES = 20;
const WAITS = 8;

export function Waits({ scope, params: { cursor }, href, hooks }: WithHooks) {
  const { db } = consoleHost();
  const recent = listSessions(db, {
    project: scope.project ?? undefined,
    withoutLoneEnds: true,
    limit: WAITS,
    cursor: cursor ?? undefined,
  });
  if (recent.items.length === 0 || !hooks.some(({ timings }) => timings)) return null;
  const pageHref = (cursor: string | null) => `${href({ cursor })}#waits`;
  return (
    <div id="waits" className="scroll-mt-14">
      <Section
        title="Waiting on hooks"
        note="Hooks that ran side by side count once. Async hooks and idle time do not count."
        actions={
          <>
            {cursor && <ButtonLink href={pageHref(null)}>Latest sessions</ButtonLink>}
            {recent.next && <ButtonLink href={pageHref(recent.next)}>Older sessions</ButtonLink>}
          </>
        }
      >
        <WaitTable
          waits={reportWaits(db, recent.items, hooks)}
          sessions={new Map(recent.items.map((session) => [session.id, session]))}
        />
      </Section>
    </div>
  );
}

export function Failures({ params: { hook: chosen, before }, href, hooks }: WithHooks) {
  const { db, env } = consoleHost();
  const shown = hooksUnder(chosen, hooks);
  const total = totalsOf(shown).failures;
  if (total === 0) return null;
  const { items, next } = listFailures(shown, { cursor: before ?? undefined, limit: FAILURES });
  const failures = items.map((run) => ({
    ...run,
    what: describeFailure(dataOf("hook.run", getEvent(db, run.id)?.data)),
    replay: canReplay(run.hook) ? replayCommand(env, run.id) : null,
  }));
  const pageHref = (hook: string | null, before: string | null) => `${href({ hook, before })}#failures`;
  const whose = chosen ? ` of ${shown.length === 1 ? "one hook" : plural(shown.length, "hook")}` : "";
  return (
    <div id="failures" className="scroll-mt-14">
      <Section
        title="Failures"
        note={`${plural(total, "run")}${whose}, the latest first.`}
        actions={
          <>
            {chosen && <ButtonLink href={pageHref(null, null)}>All hooks</ButtonLink>}
            {before && <ButtonLink href={pageHref(chosen, null)}>Newest</ButtonLink>}
            {next && <ButtonLink href={pageHref(chosen, next)}>Older</ButtonLink>}
          </>
        }
      >
        <FailureTable
          failures={failures}
          sessions={sessionsById(
            db,
            failures.map(({ sessionId }) => sessionId),
          )}
        />
      </Section>
    </div>
  );
}

export function OwnHooks({ scope: { known, project } }: SectionProps) {
  const host = consoleHost();
  const switchable = known.find((path) => path === project) ?? null;
  const installedIn = editedFiles(host, [switchable ?? host.claude.config]);
  return (
    <Section
      title="hookscope’s own"
      actions={
        installedIn.length > 0 && (
          <UninstallButton
            files={installedIn}
            uninstall={uninstallAction.bind(null, switchable, installedIn)}
          />
        )
      }
    >
      <HookSwitches
        state={switchesIn(host, switchable)}
        project={switchable}
        preview={previewFlipAction}
        apply={flipAction}
      />
    </Section>
  );
}
