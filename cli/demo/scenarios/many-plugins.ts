import { HOUR } from "@/cli/demo/clock";
import type { OtherHook, Payload } from "@/cli/demo/hooks";
import type { Scenario } from "@/cli/demo/stage";
import { bash, edit, grep, read } from "@/cli/demo/tools";

type Says = (payload: Payload) => object | undefined;

/** A plugin's script that takes about `ms`. `on` is its event, and its matcher after a space. */
function script(name: string, on: string, ms: number, says?: Says): OtherHook {
  const [event = "", matcher] = on.split(" ");
  return {
    event,
    matcher,
    command: `node "\${CLAUDE_PLUGIN_ROOT}/scripts/${name}.mjs"`,
    answer(payload, at) {
      const said = says?.(payload);
      return {
        stdout: said && JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...said } }),
        ms: Math.round(ms * (0.8 + (at.getTime() % 40) / 100)),
      };
    },
  };
}

const tells = (additionalContext: string) => () => ({ additionalContext });

const onCommand =
  (pattern: RegExp, says: (command: string) => object): Says =>
  ({ tool_input }) =>
    pattern.test(String(tool_input?.command)) ? says(String(tool_input?.command)) : undefined;

const HOUSE_RULES = `# How we work
- Plan before you edit, and keep a change to one concern.
- Money is counted in whole cents, never in floats.
- Every public function has a test beside it.
- Use pnpm. The lock file is part of the change.
- Never push to main: open a pull request.`;

const conductor = [
  script("house-rules", "SessionStart", 180, tells(HOUSE_RULES)),
  script("check-updates", "SessionStart", 420),
  script("detect-keywords", "UserPromptSubmit", 70),
  script("remind-plan", "UserPromptSubmit", 65, tells("Say what you will change before you change it.")),
  script("track-call", "PreToolUse", 60),
  script("guard-notebooks", "PreToolUse NotebookEdit", 60),
  script("track-result", "PostToolUse", 75),
  script("drift-guard", "PostToolUse Edit|Write", 240, ({ tool_input }) => ({
    additionalContext: `${String(tool_input?.file_path).split("/").at(-1)} has changed. Run its tests before you stop.`,
  })),
  script("suggest-retry", "PostToolUseFailure Bash", 80, tells("Read the first error before you try again.")),
  script("track-subagent", "SubagentStart", 60),
  script("save-notes", "PreCompact", 150),
  script("check-todos", "Stop", 130),
  script("write-summary", "Stop", 380),
];

const toolbelt = [
  script(
    "prefer-pnpm",
    "PreToolUse Bash",
    45,
    onCommand(/^npm /, (command) => ({ updatedInput: { command: `p${command}` } })),
  ),
  script("format", "PostToolUse Edit|Write", 310),
];

const protectMain: OtherHook = {
  event: "PreToolUse",
  matcher: "Bash",
  command: ".claude/hooks/protect-main.sh",
  answer: ({ tool_input }) =>
    /^git push.* main/.test(String(tool_input?.command))
      ? { exitCode: 2, stderr: "Push a branch, not main.", ms: 12 }
      : { ms: 9 },
};

/** A project with many hooks that all work: they add context, rewrite a command and refuse a push. */
export const manyPlugins: Scenario = {
  ago: 3 * HOUR,
  play({ project, session }) {
    const payroll = project("payroll", {
      tapped: true,
      hooks: [protectMain],
      plugins: { conductor, toolbelt },
      files: {
        [protectMain.command]: "#!/bin/sh\n! grep -q 'git push.* main' || exit 2\n",
        "src/overtime.ts": "export const rate = 1.25;\nexport const afterHours = 40;\n",
      },
    });

    session(payroll, { title: "Raise the overtime rate" })
      .turn(
        "Overtime is now paid at 1.5",
        [grep("rate", ["src/overtime.ts"]), read("src/overtime.ts"), edit("src/overtime.ts", "1.25", "1.5")],
        "The rate is 1.5.",
      )
      .turn(
        "It starts after 38 hours, too",
        [edit("src/overtime.ts", "40", "38"), bash("npm test", "31 passed", { ms: 14_000 })],
        "It does, and the tests pass.",
      )
      .turn(
        "Ship it",
        [bash("git push origin main"), bash("git push origin HEAD:overtime", "", { ms: 2100 })],
        "A hook keeps main closed, so it is on the branch overtime.",
      )
      .end();
  },
};
