import { join } from "node:path";
import { plural } from "@/domain/text/format";
import { hookChecks } from "@/lib/actions/install/doctor/hook-checks";
import { askClient } from "@/lib/claude/doctor/verdicts";
import { statOf } from "@/lib/platform/files";
import type { Bench } from "./bench";
import { missingFileIn } from "./lacks";
import { describeFix, type TestResult } from "./result";

/** What `doctor` holds against the hooks, before any has run. */
export function* lint(bench: Bench): Generator<TestResult> {
  const { world, places, subject, hooks, inventory } = bench;
  const ownFiles = inventory().files.filter(({ source }) => source === "project" || source === "local");
  const unjudged = askClient(places, ownFiles);
  // The project's real path may have a space, at which an unquoted variable is split.
  const project = subject.kind === "project" ? subject.root : world.project;
  const setup = {
    ...{ ...places, ...inventory(), unjudged, project },
    ...{ clientVersion: world.client.version, hasSqlite: true, installs: [] },
  };
  const problems = hookChecks
    .flatMap(({ examine }) => [...examine(setup)])
    .filter(({ code, summary }) => code !== "script-missing" || !missingFileIn(bench, summary));

  for (const { code, summary, fix } of problems) {
    const details = [describeFix(fix), ...(fix.command ? [`$ ${fix.command}`] : [])];
    yield { check: "lint", name: code, status: "failed", summary, details };
  }
  if (problems.length === 0) {
    const summary = `No problem in the definitions of ${plural(hooks.length, "hook")}.`;
    yield { check: "lint", name: "definitions", status: "passed", summary, details: [] };
  }

  const local = join(".claude", "settings.local.json");
  if (
    subject.kind === "project" &&
    statOf(join(subject.root, local)) &&
    !statOf(join(world.project, local))
  ) {
    const summary = "These settings are your own, so they were not read. Any hooks in them were not tested.";
    yield { check: "lint", name: local, status: "skipped", summary, details: [] };
  }
}
