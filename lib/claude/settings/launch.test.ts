import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { readLaunch } from "./launch";

const hooks = { Stop: [{ hooks: [{ type: "command", command: "./check.sh --all" }] }] };

function launch(args, { areSplit = false, env = {} } = {}) {
  const { project, write, remove } = createSandbox();
  onTestFinished(remove);
  write(join(project, "my kit/hooks/hooks.json"), JSON.stringify({ hooks }));
  const words = ["claude", ...args].flatMap((arg) => (areSplit ? arg.split(" ") : arg));
  return { project, read: readLaunch(words, env, project, areSplit) };
}

test.each([false, true])("only flags about hooks are kept (split at spaces: %s)", (areSplit) => {
  const settings = JSON.stringify({ env: { KEY: "swordfish" }, hooks });
  const args = ["-p", "explain --plugin-dir swordfish", "--plugin-dir=my kit", "--settings", settings];
  const { project, read } = launch([...args, "--setting-sources", "user,local"], { areSplit });
  expect(read).toMatchObject({
    pluginDirs: [join(project, "my kit")],
    settings: "--settings",
    settingSources: ["user", "local"],
    files: [{ source: "flag" }, { plugin: { name: "my kit@inline" } }],
  });
  expect(JSON.stringify(read)).not.toContain("swordfish");
});

test("a session can do without hooks by a flag or a variable, but not by its prompt", () => {
  expect(launch(["--safe-mode"]).read.bare).toBe(true);
  expect(launch([], { env: { CLAUDE_CODE_SIMPLE: "1" } }).read.bare).toBe(true);
  expect(launch(["-p", "--", "--bare"]).read.bare).toBeUndefined();
  expect(launch(["--setting-sources", ""]).read.settingSources).toEqual([]);
});
