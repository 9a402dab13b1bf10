import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { renderScript } from "@/lib/actions/install/install-scripts";
import { findStateFiles } from "@/lib/claude/loops/state-files";
import { guardFolder } from "@/lib/home/guard-files";
import { placesOf } from "@/lib/runtime/context";

const shells = ["/bin/dash", "/bin/bash"].filter(existsSync);
const ID = "67b71210-b67e-41ad-9b30-43bd323d509d";
const matter = (...fields) => `---\n${fields.join("\n")}\n---\n\nDo this: the next step\n`;

const ownerless = [
  [".claude/ralph-loop.local.md", matter("iteration: 1", "session_id: ")],
  [".claude/ralph-loop.local.md", matter("iteration: 1", "session_id: null")],
  [".claude/grind.local.md", `\uFEFF${matter("round: 1").replaceAll("\n", "\r\n")}`],
  [".claude/grind.local.md", "Only a prompt"],
  [".claude/grind.local.json", '{"task":"Go on","turns_left":3}'],
  [".claude/grind/state.json", '{"goal":"Go on","count":1}'],
  [".omc/state/ralph-state.json", '{\n  "session_id": "",\n  "prompt": "Go on",\n  "iteration": 2\n}'],
  [".grind/state/run.json", '{"task":"Go on","round":1}'],
  [".grind-loop.json", '{"task":"Go on","round":1}'],
  ["grind é.state.md", matter("round: 1")],
];

const harmless = [
  [".claude/notifier.local.md", matter("enabled: true", "max_iterations: 5")],
  [".claude/settings.local.json", '{"count":1}'],
  [".claude/commands/loop.md", matter("description: Loop")],
  [".claude/ralph-loop.local.md", matter("iteration: 1", `session_id: ${ID}`)],
  [`.claude/ralph-loop.${ID}.local.md`, matter("iteration: 1")],
  [".claude/hookscope-loop.0123456789ab.local.md", matter("iteration: 1")],
  [".omc/state/ralph-state.json", `{"iteration":2,"session_id":"${ID}"}`],
  [".omc/state/ralph-state.json", '{"active":false,"iteration":2}'],
  [".gate/state/cooldown.json", '{"last_run":1767225600,"count":3}'],
  ["src/state.json", '{"count":1}'],
];

describe.each(shells)("under %s", (shell) => {
  let sandbox: ReturnType<typeof createSandbox>;

  beforeEach(() => {
    sandbox = createSandbox();
    return sandbox.remove;
  });

  /** The files that Node would be asked about. */
  function candidates(cwd = sandbox.project) {
    const script = renderScript(placesOf(sandbox.env), import.meta.dirname, "guard.sh");
    const { stdout, stderr } = spawnSync(shell, ["-c", `${script}\nguard_find_loops`], {
      cwd,
      env: { ...sandbox.env, CLAUDE_PROJECT_DIR: sandbox.project, CLAUDE_PLUGIN_ROOT: "/plugin" },
      encoding: "utf8",
    });
    expect(stderr).toBe("");
    return Array.from(stdout.matchAll(/^\d \d+ (\S+) (.+)$/gm), ([, verdict, path]) => ({ verdict, path }));
  }

  const leave = ([path, text]) => sandbox.write(join(sandbox.project, path), text);

  test.each(ownerless)("Node is asked about %s, and finds it too", (...file) => {
    const path = leave(file);
    expect(candidates()).toMatchObject([{ path }]);
    expect(findStateFiles(sandbox.project)).toMatchObject([{ path, declaredOwner: null }]);
  });

  test.each(harmless)("Node is not asked about %s", (...file) => {
    leave(file);
    expect(candidates()).toEqual([]);
  });

  test("it looks in the project after a cd", () => {
    const path = leave(ownerless[0]);
    expect(candidates(sandbox.tmp)).toMatchObject([{ path }]);
  });

  test("a verdict holds while only a file's numbers change, but for its start", () => {
    const judged = (task, runs, started) => {
      leave([".gate/state/last.json", JSON.stringify({ task, runs, started }, null, 2)]);
      return candidates().length === 0;
    };
    expect(judged("lint", 1, 1)).toBe(false);
    const [{ verdict }] = candidates();
    sandbox.write(join(guardFolder(placesOf(sandbox.env).home, "verdicts"), verdict), "");
    expect([judged("lint", 250, 1), judged("Fix the tests", 1, 1), judged("lint", 1, 2)]).toEqual([
      true,
      false,
      false,
    ]);
  });
});
