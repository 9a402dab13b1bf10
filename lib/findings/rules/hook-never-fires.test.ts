import { join } from "node:path";
import { expect, test } from "vitest";
import { GUARD, hooksOn } from "@/lib/findings/testing/fixtures";
import { createHistory, PROJECT } from "@/lib/findings/testing/history";
import { hookNeverFires } from "./hook-never-fires";

const matching = (matcher) => ({
  hooks: { PreToolUse: [{ matcher, hooks: [{ type: "command", command: GUARD }] }] },
});

test.each([
  ["bash", '"matcher": "Bash"', ["Bash: git push", "Bash: ls"]],
  ["bash|Write", '"matcher": "Bash|Write"', ["Bash: git push", "Bash: ls"]],
  ["Bash(git *)", '"if": "Bash(git *)"', ["Bash: git push"]],
])(
  "the matcher %s is corrected, with the calls that it missed, until it is mended",
  (matcher, corrected, missed) => {
    const history = createHistory();
    history.settings(matching(matcher));
    const session = history.session().prompt("Go").bash("git push").bash("ls").write("a.ts");
    const [finding] = history.findings(hookNeverFires);
    expect(finding).toMatchObject({
      status: "open",
      severity: "error",
      count: missed.length,
      sessionIds: [session.id],
    });
    expect(finding.facts.at(-1).value.split("\n")).toEqual(missed);
    expect(finding.fixes[0].detail).toContain(corrected);

    history.settings(matching("Bash"));
    session.bash("git pull");
    expect(history.findings(hookNeverFires)).toMatchObject([{ status: "resolved", count: missed.length }]);
  },
);

test("a dead hook of the user's is found where a session had it, though nothing was missed", () => {
  const history = createHistory();
  history.session({ project: "/home/dev/earlier" }).end();
  history.settings(matching("bash"), { source: "user" });
  history.session().prompt("Go");
  expect(history.findings(hookNeverFires)).toMatchObject([{ status: "open", project: PROJECT }]);
});

test("another's plugin is to be switched off or reported", () => {
  const history = createHistory();
  const plugin = { name: "tidy@market", root: "/plugins/cache/tidy" };
  history.settings({ enabledPlugins: { [plugin.name]: true } });
  history.settings(hooksOn("Stop", { command: "sweep.sh", if: "Bash(*)" }), {
    source: "plugin",
    plugin,
    file: "/hooks.json",
  });
  history.session().prompt("Go").stop();
  const [{ summary, fixes }] = history.findings(hookNeverFires);
  expect(summary).toContain("`tidy › sweep`");
  expect(fixes[0]).toMatchObject({ command: expect.stringContaining("claude plugin disable") });
});

test("a root's hooks that a session in a subfolder lacks are one finding, until a session starts at the root", () => {
  const history = createHistory();
  const app = join(PROJECT, "app");
  const hooks = hooksOn("PreToolUse", { command: GUARD }, { command: "./audit.sh" });
  history.settings(hooks);
  history.settings(hooks, {
    folder: app,
    unread: { cause: "other-folder", reason: "the session began in app" },
  });
  history.session({ project: app, worktree: PROJECT }).prompt("Go").bash("ls").end();
  expect(history.findings(hookNeverFires)).toMatchObject([
    { status: "open", summary: expect.stringContaining("`guard` and `audit` never run") },
  ]);
  history.session().prompt("Go");
  expect(history.findings(hookNeverFires)).toMatchObject([{ status: "resolved" }]);
});

test.each([
  matching("NotebookEdit"),
  matching("mcp__db__.*"),
  { ...matching("bash"), disableAllHooks: true },
])("%j raises nothing", (settings) => {
  const history = createHistory();
  history.settings(settings);
  history.session().prompt("Go").bash("ls").stop();
  expect(history.findings(hookNeverFires)).toEqual([]);
});
