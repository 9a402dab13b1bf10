import { join } from "node:path";
import { HOUR, MINUTE } from "@/cli/demo/clock";
import { loopPlugin, startLoop } from "@/cli/demo/loop-plugin";
import type { Scenario } from "@/cli/demo/stage";
import { bash, write } from "@/cli/demo/tools";

const hooks = [loopPlugin];

/** A loop names no owner. So far its session is alone in the project. */
export const unscopedLoop: Scenario = {
  ago: 6 * MINUTE,
  play({ project, session }) {
    const owner = session(project("mobile-app", { hooks }), { title: "Replace the deprecated list views" });
    startLoop(owner, "Replace the next deprecated list view, and run its tests", 30);
    owner
      .use(write("src/Inbox.tsx", "export const Inbox = () => <FlatList />;\n"))
      .stop("Replaced the inbox.");
  },
};

/** The limit was typed with an equals sign, and went into the prompt. */
export const runawayLoop: Scenario = {
  ago: 25 * MINUTE,
  play({ project, session }) {
    const owner = session(project("search-service", { hooks }), { title: "Make the ranking tests pass" });
    startLoop(owner, "Make the ranking tests pass --max-iterations=3", 0, { session_id: owner.id });
    for (let round = 0; round < 7; round++) {
      owner.use(bash("npm test -- ranking", "41 passed", { ms: 40_000 })).stop("The tests already pass.");
    }
  },
};

/** A loop that was left to run has met a rate limit. */
export const stalledLoop: Scenario = {
  ago: 2 * HOUR,
  play({ project, session }) {
    const owner = session(project("data-pipeline", { hooks }), { title: "Add types to every job" });
    startLoop(owner, "Add type hints to the next job in jobs/", 40, { session_id: owner.id });
    owner.use(write("jobs/ingest.py", "def run(day: str) -> None: ...\n")).stop("Typed the ingest job.");
    owner.wait(MINUTE).fire("StopFailure", { error: "rate_limit" });
  },
};

/** The owner went into a package to run its tests, and stopped there. */
export const strandedLoop: Scenario = {
  ago: 50 * MINUTE,
  play({ project, session }) {
    const kit = project("design-system", { hooks, files: { "icons/package.json": "{}\n" } });
    const owner = session(kit, { title: "Fix the lint errors in each package" });
    startLoop(owner, "Fix the lint errors in the next package", 12, { session_id: owner.id });
    owner.use(bash("npm run lint -- --fix", "Fixed 14 problems")).stop("The root is clean.");
    owner.use(bash("cd icons && npm run lint -- --fix", "Fixed 3 problems"));
    owner.seat.cwd = join(kit.path, "icons");
    owner.stop("The icons are clean.");
  },
};

/** A second loop took the project's one state file from the first. */
export const overwrittenLoop: Scenario = {
  ago: 35 * MINUTE,
  play({ project, session }) {
    const admin = project("admin-panel", { hooks });
    const first = session(admin, { title: "Label every form field" });
    startLoop(first, "Give the fields of the next form a label", 15, { session_id: first.id });
    first.use(write("src/UserForm.tsx", "<label>Name <input /></label>\n")).stop("Labelled the user form.");
    first.begin(bash("npm run test:e2e", "88 passed"));

    const second = session(admin, { title: "Remove unused styles" }).wait(MINUTE);
    startLoop(second, "Remove the unused rules from the next stylesheet", 8, { session_id: second.id });
    second.use(write("src/table.css", "td { padding: 4px; }\n")).stop("Trimmed the table styles.");
  },
};
