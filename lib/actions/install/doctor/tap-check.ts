import { tapOf } from "@/lib/actions/install/install-tap";
import { scopes, settingsFile } from "@/lib/claude/settings/edit";
import { isExecutable } from "@/lib/claude/settings/lint";
import { isTap, prefixIn, tapLimit } from "@/lib/claude/settings/shell-prefix";
import { installCommandFor } from "@/lib/findings/analysis/hooks/install-fixes";
import type { Check } from "./check";

export const tapCheck: Check = {
  name: "tap",
  claim: "The tap, if it is on, can run and can tell hooks from the rest",
  *examine(setup) {
    const { claude, project, clientVersion } = setup;
    const layers = scopes.toReversed().flatMap((scope) => {
      const file = settingsFile(claude, scope, project);
      const prefix = prefixIn(file);
      // In the home folder, the project's file is the user's.
      const isUsers = scope === "project" && file === settingsFile(claude, "user", "");
      return prefix === undefined || isUsers ? [] : { scope, file, prefix };
    });
    const [top] = layers;
    const tapped = layers.find(({ prefix }) => isTap(prefix));
    if (!top || !tapped) return;

    if (top !== tapped) {
      const command = `${installCommandFor("local", project)} --tap`;
      yield {
        code: "tap-shadowed",
        summary: `${top.file} sets its own CLAUDE_CODE_SHELL_PREFIX, so the tap does not run in this project.`,
        fix: { label: "Tap this project", detail: "Its own prefix still runs.", command },
      };
    } else if (tapped.prefix !== tapOf(setup) || !isExecutable(tapped.prefix)) {
      const command = installCommandFor(tapped.scope, tapped.scope === "user" ? null : project);
      yield {
        code: "tap-missing",
        summary: `${tapped.file} starts every command with ${tapped.prefix}, which is not this install's tap, or cannot run. Without it no Bash command, hook or MCP server starts.`,
        fix: { label: "Install", detail: "Add --no-tap to take it out instead.", command },
      };
    }
    const limit = clientVersion && tapLimit(clientVersion);
    if (limit) {
      const fix = {
        label: "Update Claude Code",
        detail: "Until then hooks are known from transcripts alone.",
      };
      yield { code: "tap-passes-through", summary: limit, fix };
    }
  },
};
