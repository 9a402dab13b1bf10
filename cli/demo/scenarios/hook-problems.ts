import { join } from "node:path";
import { HOUR, MINUTE } from "@/cli/demo/clock";
import type { OtherHook } from "@/cli/demo/hooks";
import type { Scenario } from "@/cli/demo/stage";
import { bash, edit, read } from "@/cli/demo/tools";
import { put } from "@/cli/demo/world";

const denial = JSON.stringify({
  hookSpecificOutput: {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: "Never drop a table.",
  },
});

const hooks: OtherHook[] = [
  {
    event: "PreToolUse",
    matcher: "Bash",
    command: ".claude/hooks/protect-db.sh",
    answer: ({ tool_input }) => ({
      stdout: `Now using node v22.11.0\n${String(tool_input?.command).includes("DROP") ? denial : ""}`,
      ms: 210,
    }),
  },
  {
    event: "PreToolUse",
    matcher: "Edit|Write",
    command: ".claude/hooks/scan-secrets.sh",
    answer: () => ({
      exitCode: 126,
      stderr: "sh: 1: .claude/hooks/scan-secrets.sh: Permission denied",
      ms: 4,
    }),
  },
  {
    event: "PostToolUse",
    matcher: "Edit|Write",
    command: "npm run typecheck",
    answer: (_, at) => ({ stdout: "No errors.", ms: 21_000 + (at.getTime() % 6000) }),
  },
  {
    event: "SessionStart",
    command: "git fetch --all",
    timeout: 5,
    answer: () => ({ timedOut: true, ms: 5010 }),
  },
];

/** A project whose every hook lets it down without a sign: dropped output, a failure, a timeout and a slow one. */
export const hookProblems: Scenario = {
  ago: 2 * HOUR + 10 * MINUTE,
  play({ clock, project, session }) {
    const ledger = project("ledger", {
      hooks,
      files: {
        "src/invoice.ts":
          'export const table = "invoices_old";\nexport const dueDays = 14;\nexport const vat = 0.2;\n',
      },
    });
    // Scripts that were newer than their failures would count as mended.
    const at = clock.pass();
    const scripts = join(ledger.path, ".claude", "hooks");
    const guard = `#!/bin/sh\necho 'Now using node v22.11.0'\ngrep -q DROP && echo '${denial}'\nexit 0\n`;
    put(join(scripts, "protect-db.sh"), guard, { at, mode: 0o755 });
    put(join(scripts, "scan-secrets.sh"), "#!/bin/sh\n! grep -q 'PRIVATE KEY' || exit 2\n", {
      at,
      mode: 0o644,
    });

    session(ledger, { title: "Retire the old invoices table" })
      .turn(
        "Move to the new invoices table, with 30 days to pay and 21% VAT, and remove the old one",
        [
          read("src/invoice.ts"),
          edit("src/invoice.ts", "invoices_old", "invoices"),
          edit("src/invoice.ts", "14", "30"),
          edit("src/invoice.ts", "0.2", "0.21"),
          bash("psql -c 'DROP TABLE invoices_old'", "DROP TABLE"),
        ],
        "The code uses the new table, and the old one is dropped.",
      )
      .end();
  },
};
