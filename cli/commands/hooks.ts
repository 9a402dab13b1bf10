import { caughtUp } from "@/cli/context";
import { currentProject, type ListOptions, listCommand, pluginDirOption } from "@/cli/list";
import { titled } from "@/cli/names";
import { say, sayJson, sayTable } from "@/cli/output";
import { listSessions } from "@/db/queries/sessions";
import { unique } from "@/domain/collections";
import { placeOfHook } from "@/domain/hooks/hook";
import {
  describeFault,
  type Figures,
  foldOwnHooks,
  groupHooks,
  type HookReport,
  marksOf,
  narrowingOf,
  originOf,
  SILENT_RUNS,
  totalsOf,
} from "@/domain/hooks/report";
import { countHooks } from "@/domain/hooks/tally";
import { formatShare } from "@/domain/hooks/wait";
import { formatCount, formatDuration, oneLine, relativeTo, shortId } from "@/domain/text/format";
import { canReplay, listFailures, type ReportedHook, reportHooks } from "@/lib/actions/hooks/report";
import { reportWaits } from "@/lib/actions/hooks/report-waits";
import { replayCommand } from "./replay";

export const hooksCommand = listCommand(
  "hooks",
  "list the hooks that apply to a project (by default the one you are in), with their runs and timings",
)
  .addOption(pluginDirOption())
  .action(async (options: ListOptions & { pluginDir?: string[] }) => {
    const project = options.project ?? currentProject();
    const context = await caughtUp({ project });
    const { hooks, files } = reportHooks(context, project, {
      pluginDirs: options.pluginDir,
      asLaunched: true,
    });
    if (options.json) {
      for (const hook of hooks) sayJson(flatten(hook, project));
      return;
    }

    const place = (at: { file: string; line: number }) => relativeTo(project, placeOfHook(at));
    const rows = foldOwnHooks(hooks);
    if (rows.length === 0) say(`No hook applies to ${project}.`);
    else sayHooks(rows, project);

    const { items: sessions } = listSessions(context.db, { project, withoutLoneEnds: true, limit: 5 });
    const waits = reportWaits(context.db, sessions, hooks).filter(({ waitedMs }) => waitedMs > 0);
    const notes = [
      ...waits.map(
        (wait) =>
          `Session ${titled(shortId(wait.sessionId))} ${wait.partial ? "lately " : ""}waited ${formatDuration(wait.waitedMs)} on hooks, ${formatShare(wait)} of its time at work.`,
      ),
      ...files.flatMap(({ file, faults }) =>
        faults.map((fault) => `${place({ file, line: fault.line })} ${describeFault(fault)}`),
      ),
      ...rows.flatMap(({ definition, problems }) =>
        problems.map(
          ({ summary, fix }) =>
            `${definition && place(definition)}: ${summary} ${fix.label}: ${fix.command ?? fix.detail}`,
        ),
      ),
      ...rows.flatMap(({ definition, problems }) => {
        const isSaid =
          definition?.off?.cause === "void-file" || problems.some(({ code }) => code === "never-fires");
        return definition?.off && !isSaid
          ? `Off in ${relativeTo(project, definition.file)}: ${definition.off.reason}.`
          : [];
      }),
      ...hooks.flatMap((hook) =>
        listFailures([hook], { limit: 1 }).items.map(
          ({ id, sessionId }) =>
            `${hook.command === null ? `A hook on ${hook.event}` : hook.name} last failed in session ${titled(shortId(sessionId))}.${canReplay(hook) ? ` Run it again: hookscope hooks replay ${id}` : ""}`,
        ),
      ),
      ...(rows.length > 0 ? [SILENT_RUNS] : []),
    ];
    if (notes.length > 0) say(`\n${unique(notes).join("\n")}`);
  });

hooksCommand.addCommand(replayCommand);

/** Each hook, and then each plugin's and file's totals. */
function sayHooks(hooks: readonly HookReport[], project: string): void {
  const groups = groupHooks(hooks);
  const timing = (name: "medianMs" | "p95Ms") => (hook: HookReport) =>
    hook.timings && formatDuration(hook.timings[name]);
  const count = (name: "runs" | "blocks" | "failures") => (hook: HookReport) =>
    hook.definition?.ours ? null : hook[name];
  const costs = {
    context: ({ contextChars }: Figures) => (contextChars > 0 ? formatCount(contextChars) : null),
    waited: ({ waitedMs }: Figures) => (waitedMs > 0 ? formatDuration(waitedMs) : null),
  };
  function nameOf(hook: HookReport): string {
    const idle = hook.definition?.off ? ["off"] : hook.neverFires ? ["never fires"] : [];
    const marks = [...marksOf(hook).map(({ mark }) => mark), ...idle];
    return marks.length > 0 ? `${hook.name} (${marks.join(", ")})` : hook.name;
  }

  sayTable(
    groups.flatMap(({ hooks, title }) => hooks.map((hook) => ({ ...hook, title }))),
    {
      hook: nameOf,
      event: ({ event }) => event,
      matcher: ({ definition }) => oneLine(narrowingOf(definition), 40) || null,
      runs: count("runs"),
      blocks: count("blocks"),
      failures: count("failures"),
      median: timing("medianMs"),
      p95: timing("p95Ms"),
      ...costs,
      defined: ({ definition, title }) =>
        definition
          ? relativeTo(definition.plugin?.root ?? project, placeOfHook(definition))
          : title.toLowerCase(),
    },
  );
  if (groups.length < 2) return;
  say("");
  sayTable(
    groups.map((group) => ({ ...group, ...totalsOf(group.hooks) })),
    {
      from: ({ title }) => title,
      hooks: ({ hooks }) => countHooks(hooks),
      runs: ({ runs }) => runs,
      ...costs,
      in: ({ place }) => (place ? relativeTo(project, place) : null),
    },
  );
}

function flatten(reported: ReportedHook, project: string) {
  const {
    key: _key,
    suspects: _suspects,
    shares: _shares,
    settings: _settings,
    definition,
    timings,
    ...hook
  } = reported;
  const origin = originOf(reported);
  return {
    project,
    ...{
      source: origin?.source ?? null,
      plugin: origin?.plugin ?? null,
      file: null,
      line: null,
      matcher: null,
      ours: false,
    },
    ...definition,
    ...hook,
    ...{ medianMs: null, p95Ms: null, worstMs: null, totalMs: null },
    ...timings,
    failedRuns: listFailures([reported]).items.map(({ id, hook: _, ...run }) => ({ eventId: id, ...run })),
  };
}
