import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { placesOf } from "@/lib/actions/context";
import { renderScript } from "@/lib/actions/install-scripts";
import { findStateFiles } from "@/lib/claude/state-files";

const shells = ["/bin/dash", "/bin/bash"].filter(existsSync);
const ID = "67b71210-b67e-41ad-9b30-43bd323d509d";
const matter = (...fields) => `---\n${fields.join("\n")}\n---\n\nDo this: the next step\n`;

const ownerless = [
  [".claude/ralph-loop.local.md", matter("iteration: 1", "session_id: ")],
  [".claude/ralph-loop.local.md", matter("iteration: 1", "session_id: null")],
  [".claude/grind.local.md", `\uFEFF${matter("round: 1").replaceAll("\n", "\r\n")}`],
  [".claude/grind.local.md", "Only a prompt"],
  [".claude/grind.local.json", '{"task":"Go on","turns_left":3}'],
  [".claude/grind/state.json", '{"count":1}'],
  [".omc/state/ralph-state.json", '{\n  "session_id": "",\n  "iteration": 2\n}'],
  [".grind/state/run.json", '{"round":1}'],
  [".grind-loop.json", '{"round":1}'],
  ["grind.state.md", matter("round: 1")],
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
  ["src/state.json", '{"count":1}'],
];

describe.each(shells)("under %s", (shell) => {
  let sandbox: ReturnType<typeof createSandbox>;
  let bundle: string;

  beforeEach(() => {
    sandbox = createSandbox();
    bundle = join(placesOf(sandbox.env).claude.scripts, "dist/hookscope.cjs");
    sandbox.write(bundle, 'process.stdout.write("prevent")');
    return sandbox.remove;
  });

  /** With no PATH, so that the shell can start nothing but Node. */
  function prevents({ cwd = sandbox.project, root = "/plugin" } = {}) {
    const script = renderScript(placesOf(sandbox.env), import.meta.dirname, "guard.sh");
    const { status, stdout, stderr } = spawnSync(shell, ["-c", `${script}\nguard_prevents`], {
      cwd,
      env: { ...sandbox.env, PATH: "/none", CLAUDE_PROJECT_DIR: sandbox.project, CLAUDE_PLUGIN_ROOT: root },
      encoding: "utf8",
    });
    expect(stdout + stderr).toBe("");
    return status === 0;
  }

  const leave = ([path, text]) => sandbox.write(join(sandbox.project, path), text);

  test.each(ownerless)("Node is asked about %s, and finds it too", (...file) => {
    const path = leave(file);
    expect(prevents()).toBe(true);
    expect(findStateFiles(sandbox.project)).toMatchObject([{ path, declaredOwner: null }]);
  });

  test.each(harmless)("Node is not asked about %s", (...file) => {
    leave(file);
    expect(prevents()).toBe(false);
  });

  test("it looks in the project after a cd, and leaves the user's own hooks alone", () => {
    leave(ownerless[0]);
    expect(prevents({ cwd: sandbox.tmp })).toBe(true);
    expect(prevents({ root: "" })).toBe(false);
  });

  test("the hook runs when Node fails or its bundle is empty or gone", () => {
    leave(ownerless[0]);
    for (const source of ["throw new Error()", ""]) {
      sandbox.write(bundle, source);
      expect(prevents()).toBe(false);
    }
    rmSync(bundle);
    expect(prevents()).toBe(false);
  });
});
