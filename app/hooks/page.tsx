import { Webhook } from "lucide-react";
import { HookProblems } from "@/components/hooks/hook-problems";
import { HookTable } from "@/components/hooks/hook-table";
import { Choices } from "@/components/navigation/choices";
import { contextPage, hooksPage, type SearchProps } from "@/components/navigation/pages";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, Section } from "@/components/ui/page";
import { foldOwnHooks, SILENT_RUNS, sortGroups, totalsOf } from "@/domain/hooks/report";
import { countHooks } from "@/domain/hooks/tally";
import { formatCount, formatTotal, plural } from "@/domain/text/format";
import { reportHooks } from "@/lib/actions/hooks/report";
import { consoleHost } from "@/lib/runtime/console-host";
import { LATELY, ScopeChoices, scopeOf } from "./scope";
import { Failures, OwnHooks, type SectionProps, Waits } from "./sections";
import { Trial } from "./trial";

export const metadata = { title: "Hooks" };

export default async function HooksPage(props: SearchProps) {
  const params = await hooksPage.load(props);
  const host = consoleHost();
  const scope = scopeOf(host, params);
  const href: SectionProps["href"] = (changes) => hooksPage.href({ ...params, ...scope.params, ...changes });
  const section = { scope, params, href };

  const { hooks, files } = reportHooks(host, scope.project, LATELY);
  const rows = foldOwnHooks(hooks);
  const order = params.sort ?? undefined;
  const { totals, except } = params;
  const { waitedMs, contextChars } = totalsOf(rows);
  const detail = [
    { text: "Every hook", href: href({ totals: false, except: [] }), current: !totals },
    { text: "Totals", href: href({ totals: true, except: [] }), current: totals },
  ];

  return (
    <Page title="Hooks" note="Every hook that applies, what it did and what it cost.">
      <ScopeChoices scope={scope} page={hooksPage} />
      <HookProblems hooks={rows} files={files} shorten={scope.shorten} />
      {scope.project && <Trial {...section} project={scope.project} />}
      {rows.length > 0 ? (
        <Section
          title={plural(countHooks(rows), "hook")}
          note={`${formatTotal(waitedMs)} of running time, ${formatCount(contextChars)} characters of context.`}
          actions={<Choices label="Detail" choices={detail} />}
        >
          <HookTable
            groups={sortGroups(scope.group(rows), order)}
            isOpen={({ key }) => totals === except.includes(key)}
            order={order}
            shorten={scope.shorten}
            hrefs={{
              toggle: (key) =>
                href({
                  except: except.includes(key) ? except.filter((one) => one !== key) : [...except, key],
                }),
              order: (sort) => href({ sort: sort ?? null }),
              failures: (hook) => `${href({ hook, before: null })}#failures`,
              context: (hook) => contextPage.href({ ...scope.params, hook }),
            }}
          />
          <p className="text-muted text-xs">
            {SILENT_RUNS} Totals add up hooks that ran side by side, over {scope.project ? "the" : "each"}{" "}
            project’s latest {LATELY.sessions} sessions.
          </p>
        </Section>
      ) : (
        <EmptyState icon={Webhook} title="No hook applies here">
          Hooks in settings appear here, and those of plugins, skills and agents.
        </EmptyState>
      )}
      <Waits {...section} hooks={hooks} />
      <Failures {...section} hooks={hooks} />
      <OwnHooks {...section} />
    </Page>
  );
}
