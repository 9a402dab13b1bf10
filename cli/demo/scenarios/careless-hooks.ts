import { join } from "node:path";
import { MINUTE } from "@/cli/demo/clock";
import type { OtherHook } from "@/cli/demo/hooks";
import type { Scenario } from "@/cli/demo/stage";
import { bash, createTask } from "@/cli/demo/tools";

const taskText = (id: string, subject: string) =>
  `{"id":"${id}","subject":"${subject}","description":"","status":"pending","blocks":[],"blockedBy":[]}\n`;

/** Hooks that export over each other and at every compaction, and a script that writes task files by hand. */
export const carelessHooks: Scenario = {
  ago: 50 * MINUTE,
  play({ project, session }) {
    let cachedId: string | undefined;
    const exporting = (name: string, exports: (sessionId: string) => string): OtherHook => ({
      event: "SessionStart",
      command: `.claude/hooks/${name}.sh`,
      answer: ({ session_id, source }) =>
        source === "compact" && name !== "toolchain" ? {} : { exports: exports(session_id) },
    });
    const hooks = [
      exporting("toolchain", () => 'export PATH="$PATH:/opt/spark/bin"\nexport WAREHOUSE=staging\n'),
      exporting("team-env", (sessionId) => {
        cachedId ??= sessionId;
        return `export WAREHOUSE=production\nexport JOB_SESSION_ID=${cachedId}\n`;
      }),
    ];
    const files = Object.fromEntries(hooks.map(({ command }) => [command, "#!/bin/sh\n"]));
    const pipeline = project("pipeline", { hooks, files });

    session(pipeline, { title: "List last night's failed jobs" })
      .turn("Which jobs failed last night?", [bash("make failed-jobs", "orders_daily")], "Only orders_daily.")
      .end();

    const backfill = session(pipeline, { title: "Backfill the orders table" });
    backfill.prompt("Backfill orders_daily for the last quarter");
    backfill.use(createTask("Check the row counts after the backfill", "Against the billing export"));
    for (const month of [1, 2, 3]) {
      backfill.use(bash(`make backfill MONTH=${month}`, "Done", { ms: 4 * MINUTE }));
      backfill.fire("SessionStart", { source: "compact" });
    }
    backfill
      .use(bash("scripts/add-follow-ups.sh"))
      .leave(join(backfill.taskFolder, "1.json"), taskText("1", "Vacuum the staging tables"))
      .leave(join(backfill.taskFolder, "2.json"), taskText("2", 'Drop the "orders_tmp" table'))
      .stop("The quarter is backfilled, and the follow-ups are on the task list.");
  },
};
