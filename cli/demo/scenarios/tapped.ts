import { MINUTE } from "@/cli/demo/clock";
import type { OtherHook } from "@/cli/demo/hooks";
import { loopPlugin, startLoop } from "@/cli/demo/loop-plugin";
import type { Scenario } from "@/cli/demo/stage";
import { bash, edit, read } from "@/cli/demo/tools";

const scripts = ["no-secrets", "format", "lint", "notify"].map((name) => `.claude/hooks/${name}.sh`);
const [noSecrets = "", format = "", lint = "", notify = ""] = scripts;

/** A hook that succeeds without a word, in about so many milliseconds. */
const silent = (event: string, command: string, ms: number, matcher?: string): OtherHook => ({
  event,
  matcher,
  command,
  answer: (_, at) => ({ ms: Math.round(ms * (0.7 + (at.getTime() % 60) / 100)) }),
});

/** A project with the tap, where hooks that transcripts omit are seen with their input and their time. */
export const tapped: Scenario = {
  ago: 50 * MINUTE,
  play({ project, session }) {
    const dashboard = project("dashboard", {
      tapped: true,
      hooks: [
        silent("PreToolUse", noSecrets, 45, "Read|Edit|Bash"),
        silent("PostToolUse", format, 320, "Edit"),
        silent("PostToolUse", lint, 1100, "Edit"),
        silent("Stop", notify, 240),
        loopPlugin,
      ],
      files: {
        ...Object.fromEntries(scripts.map((script) => [script, "#!/bin/sh\ncat >/dev/null\n"])),
        "src/chart.ts":
          'export const colour = "red";\nexport const ticks = 4;\nexport const legend = false;\n',
      },
    });

    session(dashboard, { title: "Explain the chart's options" })
      .turn("Which options does the chart have?", [read("src/chart.ts")], "A colour, ticks and a legend.")
      .end();

    const owner = session(dashboard, { title: "Polish the revenue chart" });
    startLoop(owner, "Polish the revenue chart until its snapshot passes", 2, { session_id: owner.id });
    owner.use(edit("src/chart.ts", "red", "teal"), edit("src/chart.ts", "4", "6")).stop("The axes are done.");
    owner
      .use(edit("src/chart.ts", "false", "true"), bash("npm test", "12 passed"))
      .stop("The snapshot passes.");
    owner.end();
  },
};
