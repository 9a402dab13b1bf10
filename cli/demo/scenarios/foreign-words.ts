import { join } from "node:path";
import { HOUR } from "@/cli/demo/clock";
import type { OtherHook } from "@/cli/demo/hooks";
import type { Scenario } from "@/cli/demo/stage";
import { bash, edit, read, write } from "@/cli/demo/tools";
import { textOf } from "@/lib/platform/files";

const MARKER = ".claude/report.state";

const reportCheck: OtherHook = {
  event: "Stop",
  command: "node .claude/hooks/check-report.js",
  answer({ cwd }) {
    const report = textOf(join(cwd, MARKER))?.trim();
    if (!report || textOf(join(cwd, report))?.includes("## Summary")) return {};
    return { stdout: JSON.stringify({ decision: "block", reason: `Add the Summary section to ${report}` }) };
  },
};

/** One session's marker has a Stop hook hold another until it has finished the first one's report. */
export const foreignBlock: Scenario = {
  ago: 3 * HOUR,
  play({ project, session }) {
    const jobs = project("job-runner", {
      hooks: [reportCheck],
      files: {
        ".claude/hooks/check-report.js": "process.stdin.resume();\n",
        "src/cron.js": 'export const nightly = "0 3 * * *";\n',
      },
    });
    const owner = session(jobs, { title: "Compare message queues" }).prompt(
      "/report Compare message queues for our jobs",
    );
    owner.use(write(MARKER, "queues.md\n"), write("queues.md", "# Message queues\n\n## Candidates\n"));
    const finishBenchmark = owner.begin(bash("npm run bench:queues", "3 brokers measured", { ms: 20_000 }));

    const victim = session(jobs, { title: "When does the nightly job run?" });
    victim.prompt("When does the nightly job run?").use(read("src/cron.js")).stop("At three in the morning.");
    victim.use(
      read("queues.md"),
      edit("queues.md", "## Candidates", "## Summary\n\nAny queue will do.\n\n## Candidates"),
    );
    victim.stop("I added a summary.");
    victim.end();

    finishBenchmark();
    owner.stop("The brokers are measured.");
    owner.end();
  },
};

const LAST_REPLY = "The ledger migration is half done. Next, drop the legacy invoices table.";

/** A hook keeps one note for all projects, so that a session starts with another project's next step. */
export const foreignContext: Scenario = {
  ago: 5 * HOUR,
  play({ project, session }) {
    const recall: OtherHook = {
      event: "SessionStart",
      command: 'echo "Where you left off: $(cat ~/.last-message)"',
      answer: () => ({ stdout: `Where you left off: ${LAST_REPLY}` }),
    };
    const schema = "create table invoices (id integer);\n";
    session(project("bookkeeping"), { title: "Migrate the ledger" })
      .turn("Move the accounts to the new ledger", [bash("npm run migrate", "4 of 8 applied")], LAST_REPLY)
      .end();
    session(project("reports", { hooks: [recall], files: { "schema.sql": schema } }), { title: "Carry on" })
      .turn(
        "Carry on",
        [read("schema.sql"), write("schema.sql", "drop table invoices;\n")],
        "I dropped the table.",
      )
      .end();
  },
};
