import { join } from "node:path";
import { caughtUp } from "@/cli/context";
import { type ListOptions, listCommand, projectFolder } from "@/cli/list";
import { say, sayJson, sayTable } from "@/cli/output";
import { listSessions } from "@/db/queries/sessions";
import { placeOfHook } from "@/domain/hooks/hook";
import { foldOwnHooks, type HookReport, SILENT_RUNS } from "@/domain/hooks/report";
import { formatShare } from "@/domain/hooks/wait";
import { formatDuration, oneLine, relativeTo, shortId } from "@/domain/text/format";
import { reportHooks } from "@/lib/actions/hooks/report";
import { reportWaits } from "@/lib/actions/hooks/report-waits";
import { statOf } from "@/lib/platform/files";
import { locate } from "@/lib/platform/worktree";
import { replayCommand } from "./replay";

export const hooksCommand = listCommand(
  "hooks",
  "list the hooks that apply to a project (by default the one you are in), with their runs and timings",
).action(async (options: ListOptions) => {
  const project = options.project ?? currentProject();
  const context = await caughtUp({ project });
  const { hooks, files } = reportHooks(context, project, { failures: options.json ? undefined : 1 });
  if (options.json) {
    for (const hook of hooks) sayJson(flatten(hook, project));
    return;
  }

  const place = (at: { file: string; line: number }) => relativeTo(project, placeOfHook(at));
  const timing = (name: "medianMs" | "p95Ms" | "totalMs") => (hook: HookReport) =>
    hook.timings && formatDuration(hook.timings[name]);
  const count = (name: "runs" | "blocks" | "failures") => (hook: HookReport) =>
    hook.definition?.ours ? null : hook[name];
  const rows = foldOwnHooks(hooks);
  if (rows.length === 0) say(`No hook applies to ${project}.`);
  else {
    sayTable(rows, {
      event: ({ event }) => event,
      matcher: ({ definition }) => definition?.matcher || null,
      hook: ({ command }) => oneLine(command ?? "(not named)", 50),
      runs: count("runs"),
      blocks: count("blocks"),
      failures: count("failures"),
      median: timing("medianMs"),
      p95: timing("p95Ms"),
      total: timing("totalMs"),
      defined: ({ definition }) =>
        definition ? `${place(definition)}${definition.inEffect ? "" : " (off)"}` : "only seen running",
    });
  }

  const { items: sessions } = listSessions(context.db, { project, limit: 5 });
  const waits = reportWaits(context.db, sessions, hooks).filter(({ waitedMs }) => waitedMs > 0);
  const notes = [
    ...waits.map(
      (wait) =>
        `Session ${shortId(wait.sessionId)} ${wait.partial ? "lately " : ""}waited ${formatDuration(wait.waitedMs)} on hooks, ${formatShare(wait)} of its time at work.`,
    ),
    ...files.flatMap(({ file, faults }) =>
      faults.map(({ line, reason }) => `${place({ file, line })} has ${reason}, so none of its hooks run.`),
    ),
    ...rows.flatMap(({ definition, problems }) =>
      problems.map(
        ({ summary, fix }) =>
          `${definition && place(definition)}: ${summary} ${fix.label}: ${fix.command ?? fix.detail}`,
      ),
    ),
    ...rows.flatMap(({ command, event, failedRuns }) =>
      failedRuns.map(
        ({ id, sessionId }) =>
          `${oneLine(command ?? `A hook on ${event}`, 50)} last failed in session ${shortId(sessionId)}. Run it again: hookscope hooks replay ${id}`,
      ),
    ),
    ...(rows.length > 0 ? [SILENT_RUNS] : []),
  ];
  if (notes.length > 0) say(`\n${notes.join("\n")}`);
});

hooksCommand.addCommand(replayCommand);

/** The folder that we are in if it has settings of its own, else its work tree. */
function currentProject(): string {
  const here = projectFolder(".");
  return statOf(join(here, ".claude")) ? here : locate(here, process.env.HOME).worktree;
}

const flatten = ({ key: _, definition, timings, failedRuns, ...hook }: HookReport, project: string) => ({
  project,
  ...{ source: null, plugin: null, file: null, line: null, matcher: null, ours: false },
  ...definition,
  ...hook,
  ...{ medianMs: null, p95Ms: null, worstMs: null, totalMs: null },
  ...timings,
  failedRuns: failedRuns.map(({ id, ...run }) => ({ eventId: id, ...run })),
});
