import { join } from "node:path";
import { DAY, HOUR, MINUTE } from "@/cli/demo/clock";
import type { Scenario } from "@/cli/demo/stage";
import { bash, edit, grep, read } from "@/cli/demo/tools";

/** Sessions with nothing wrong between them: one that died, one in a container, and one that waits. */
export const everyday: Scenario = {
  ago: DAY + 5 * HOUR,
  play({ world: { claude }, clock, project, session }) {
    const infra = project("infra", {
      files: { "cache.tf": 'resource "cache_cluster" "main" {\n  nodes  = 2\n  memory = "4GB"\n}\n' },
    });

    const crashed = session(infra, { title: "Find what fills the log volume" });
    crashed.prompt("The log volume fills up every night. Find out what writes to it.");
    crashed.use(bash("du -sh logs/*", "38G\tlogs/access\n212M\tlogs/app", { ms: 8400 }));
    crashed.scratch("access-sample.log", "GET /healthz 200 0.4ms\n".repeat(120_000));
    crashed.begin(bash("sort logs/access/*.log | uniq -c | sort -rn | head"));
    crashed.taskOutput("b7k2m9x1q", "10.0.4.17 GET /healthz 200\n".repeat(500_000));
    const task = { id: "1", subject: "Rotate the access log", description: "", blocks: [], blockedBy: [] };
    crashed
      .leave(join(claude.tasks, crashed.id, "1.json"), JSON.stringify({ ...task, status: "pending" }))
      .leave(join(claude.debug, `${crashed.id}.txt`), "[DEBUG] Stream started\n".repeat(30_000))
      .die();

    clock.pass(22 * HOUR);
    session(infra, { title: "Check the modules in the dev container" })
      .turn(
        "Validate every module",
        [bash("make validate", "7 modules are valid", { ms: 12_000 })],
        "All 7 are valid.",
      )
      .taskOutput("b3f8w0c5d", "Initializing provider plugins\n".repeat(40_000))
      .moveToContainer();

    clock.pass(6 * HOUR + 54 * MINUTE);
    session(infra, { title: "Add a third cache node" })
      .prompt("Add a third cache node and apply it to staging")
      .use(
        grep("cache_cluster", ["cache.tf"]),
        read("cache.tf"),
        edit("cache.tf", "nodes  = 2", "nodes  = 3"),
      )
      .use(bash("make plan ENV=staging", "Plan: 0 to add, 1 to change, 0 to destroy.", { ms: 9100 }))
      .askPermission(bash("make apply ENV=staging"));
  },
};
