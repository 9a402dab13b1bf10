import { listFindings } from "@/db/queries/findings";
import { unique } from "@/domain/collections";
import { plural } from "@/domain/text/format";
import type { Env } from "@/lib/platform/env";
import type { RecordedWorld } from "@/lib/testing/recorded-world";
import { type Bench, setUpBench } from "./bench";
import { BrokenSession } from "./conversation";
import { fireHooks } from "./fire-hooks";
import { checkIsolation } from "./isolation";
import { excuseFor, hooksBehind, judgeFinding } from "./judge-findings";
import { judgeHook, triedHooks } from "./judge-hooks";
import { lint } from "./lint";
import type { LeftoversResult, TestResult } from "./result";
import type { Subject } from "./subject";

type Progress = (doing: string) => void;

/** Tests a plugin's or a project's hooks in `world`, and gives each result once it is known. `env` is the user's. */
export async function* testHooks(
  world: RecordedWorld,
  subject: Subject,
  env: Env,
  progress: Progress,
): AsyncGenerator<TestResult> {
  const bench = await setUpBench(world, subject, env);
  const forUser = (_: string, value: unknown) =>
    typeof value === "string" ? bench.copy.forUser(value) : value;
  for await (const result of checks(bench, progress)) yield JSON.parse(JSON.stringify(result, forUser));
}

async function* checks(bench: Bench, progress: Progress): AsyncGenerator<TestResult> {
  const { hooks, world, traces } = bench;
  yield* lint(bench);
  if (hooks.length === 0) {
    const summary = "There is no hook to test.";
    yield { check: "isolation", name: "all commands", status: "skipped", summary, details: [] };
    return;
  }

  try {
    progress(`Making ${plural(hooks.length, "hook")} fire`);
    const commands = await fireHooks(bench);
    await world.caughtUp();
    traces.clear();
    yield* checkIsolation(bench, commands, progress);
  } catch (error) {
    if (!(error instanceof BrokenSession)) throw error;
    yield { check: "session", name: "the client", status: "failed", summary: error.message, details: [] };
    const summary = "It was given up with that session.";
    yield { check: "isolation", name: "the other commands", status: "skipped", summary, details: [] };
    for (const session of bench.sessions) await session.end();
    traces.clear();
  }
  yield* verdicts(bench, await world.caughtUp());
  yield leftovers(bench);
}

function* verdicts(
  bench: Bench,
  context: Awaited<ReturnType<RecordedWorld["caughtUp"]>>,
): Generator<TestResult> {
  const tried = triedHooks(bench, context);
  const findings = listFindings(context.db)
    .items.toReversed()
    .map((finding) => ({ finding, excuse: excuseFor(bench, finding, tried) }));
  const counted = findings.flatMap(({ finding, excuse }) => (excuse ? [] : finding));

  for (const one of tried) {
    const objections = counted.filter((finding) => hooksBehind(finding, tried).includes(one));
    yield judgeHook(bench, one, unique(objections.map(({ kind }) => kind)));
  }
  for (const finding of counted) yield judgeFinding(finding);
  if (counted.length > 0) return;
  const sessions = unique(bench.sessions.map(({ id }) => id));
  yield {
    ...{ check: "findings", name: "all kinds", status: "passed" },
    summary: `No finding against the hooks in ${plural(sessions.length, "session")}.`,
    details: unique(findings.map(({ finding, excuse }) => `${finding.kind} is not counted. ${excuse}`)),
  };
}

const MOST_LISTED = 20;

/** Hooks keep logs and state on purpose, so this fails nothing. */
function leftovers({ traces: { left } }: Bench): LeftoversResult {
  const [files, processes] = [[...left.files].sort(), [...left.processes]];
  const unlisted = files.length - MOST_LISTED;
  return {
    ...{ check: "leftovers", name: "files and processes", status: "passed", files, processes },
    summary: `The sessions left ${plural(files.length, "file")} and ${plural(processes.length, "process", "processes")} behind.`,
    details: [
      ...processes.map((command) => `Still running: ${command}`),
      ...files.slice(0, MOST_LISTED),
      ...(unlisted > 0 ? [`And ${plural(unlisted, "more file")}, which --json lists.`] : []),
    ],
  };
}
