import { expect, test } from "vitest";
import { failed, GUARD, hooksOn, printed, withHooks } from "@/lib/findings/testing/fixtures";
import { createHistory, DAY, PROJECT } from "@/lib/findings/testing/history";
import { hookFailed } from "./hook-failed";

const missingPython = "python3: can't open file '/shop/gone.py': [Errno 2] No such file or directory";

test.each([
  [failed(127, "/bin/sh: 1: ./guard.sh: not found"), /guard.sh was not found.*unguarded/],
  [failed(127, "./guard.sh: line 3: jq: command not found"), /jq was not found/],
  [failed(127, "/usr/bin/env: ‘bash\\r’: No such file or directory", { command: "x" }), /CRLF/],
  [failed(126, "/bin/sh: 1: ./other.sh: Permission denied", { command: "./other.sh" }), /not executable/],
  [failed(2, "error: No interpreter found for Python 3.14", { command: "uv run a.py" }), /uv could.*blocks/],
  [failed(1, "oops"), /exited 1 and said “oops”/],
  [{ via: "http", outcome: "error", stderr: "connect ECONNREFUSED 127.0.0.1:9" }, /An http hook.*no server/],
  [failed(2, missingPython, { command: "python3 gone.py" }), /gone.py was not found.*blocks/],
])("gives the cause (%#)", (run, summary) => {
  const { history, session } = withHooks();
  session.bash("ls", [run]).reply();
  expect(history.findings()).toMatchObject([
    { kind: "hook-failed", status: "open", summary: expect.stringMatching(summary) },
  ]);
});

test("a silent success resolves it, once the model has gone on and only for the same tool", () => {
  const { history, session } = withHooks();
  session
    .bash("ls", [failed(1, "oops")])
    .tool("Read", {})
    .reply();
  const later = history.session().prompt("Again").bash("ls");
  expect(history.findings(hookFailed)).toMatchObject([{ status: "open" }]);
  later.stop();
  expect(history.findings(hookFailed)).toMatchObject([{ status: "resolved" }]);
  later.bash("ls", [failed(1, "oops")]).reply();
  expect(history.findings(hookFailed)).toMatchObject([{ status: "open" }]);
});

test("an async hook is named from the settings, and is resolved when it leaves them", () => {
  const { history, session } = withHooks([{ command: GUARD }, { command: "notify", async: true }]);
  session.bash("ls", [{ via: "async", exitCode: 3, stderr: "no display" }]).reply();
  const [found] = history.findings(hookFailed);
  expect(found).toMatchObject({ hook: "notify", status: "open" });
  expect(found.summary).not.toMatch(/unguarded/);
  history.settings({});
  expect(history.findings(hookFailed)).toMatchObject([{ id: found.id, status: "resolved" }]);
});

test("time alone resolves only the failure of a hook that no scan has found", () => {
  const { history, session } = withHooks();
  session.bash("ls", [failed(1, "oops")]);
  history.wait(30 * DAY);
  expect(history.findings(hookFailed)).toMatchObject([{ status: "resolved" }]);
  history.past.hookScripts.push({
    worktree: PROJECT,
    event: "PreToolUse",
    hook: GUARD,
    path: "",
    times: null,
  });
  expect(history.findings(hookFailed)).toMatchObject([{ status: "open" }]);
});

test("a plugin's success does not hide the failure of another with the same command", () => {
  const { history, session } = withHooks();
  session.bash("ls", [failed(1, "oops"), printed("fine")]).reply();
  expect(history.findings(hookFailed)).toMatchObject([{ status: "open" }]);
});

test("a loop's hook that our own cancelling tripped up raises nothing", () => {
  const { history, session } = withHooks();
  const loop = history.loop("Fix it");
  history.endLoop(loop, "cancelled");
  session.hookRun({
    event: "Stop",
    ...failed(1, `mv: cannot stat '${loop.path}.tmp.7': No such file or directory`),
  });
  expect(history.findings(hookFailed)).toEqual([]);
});

const python = (last) =>
  `Traceback (most recent call last):\n  File "guard.py", line 3, in <module>\n    main()\n    ^^^^^^\n${last}`;
const node = (error) =>
  `/shop/guard.js:3\n  throw err;\n  ^\n\n${error}\n    at main (/shop/guard.js:3:9)\n\nNode.js v20.20.2`;

test.each([
  [0, "./guard.sh: line 3: jq: command not found", /jq was not found. It exited 0/, "Install jq"],
  [0, "./guard.sh: 3: yq: not found\n", /yq was not found/, "Install yq"],
  [0, "./guard.sh:3: command not found: rg", /rg was not found/, "Install rg"],
  [0, "./guard.sh: line 3: gh: not found", /gh was not found/, "Install gh"],
  [127, "fish: Unknown command: bun", /bun was not found/, "Install bun"],
  [127, "/usr/bin/env: ‘uv’: No such file or directory", /uv was not found/, "Install uv"],
  [127, "env: node: No such file or directory", /node was not found/, "Install node"],
  [127, "./guard.sh: Zeile 3: jq: Befehl nicht gefunden", /jq was not found/, "Install jq"],
  [1, 'Error occurred while executing hook command: Executable not found in $PATH: "uv"', /uv/, "Install uv"],
  [126, "zsh:1: permission denied: ./guard.sh", /not executable/, "Set its run bit"],
  [1, python("ModuleNotFoundError: No module named 'yaml'"), /Python module yaml/, "package that has yaml"],
  [0, node("Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'zx' imported from x"), /module zx/, "has zx"],
  [1, "error: No solution found when resolving script dependencies", /uv could not get/, "Let uv get"],
  [1, "npm error code ENOTFOUND\nnpm error network request failed", /npm could not get/, "Let npm get"],
  [1, node("Error: Cannot find module '/shop/lib.js'"), /lib.js was not found/, "Put lib.js in place"],
  [
    1,
    `${python("OSError: first")}\n\nDuring handling…\n\n${python("KeyError: 'command'")}`,
    /“KeyError: 'command'”/,
    "Mend",
  ],
  [0, python("KeyError: 'command'"), /“KeyError: 'command'”. It exited 0/, "Mend"],
  [1, '  File "guard.py", line 1\n    def\n       ^\nSyntaxError: invalid syntax', /“SyntaxError/, "Mend"],
  [1, node("TypeError: x is not a function"), /“TypeError: x is not a function”/, "Mend"],
  [1, "./guard.sh: line 4: FILE: unbound variable", /crashed.*unbound variable/, "Mend"],
  [2, "./guard.sh: line 9: syntax error: unexpected end of file", /blocks every time/, "Mend"],
  [2, "./guard.sh: 2: set: Illegal option -o pipefail", /blocks every time/, "Run it with bash"],
  [1, "BLOCKED: no force pushes", /only exit 2 blocks/, "exit 2"],
  [255, "", /exited 255 and said nothing/, "exit 2"],
])("exit %i with %j has its own fix", (exitCode, stderr, summary, label) => {
  const { history, session } = withHooks();
  session.bash("ls", [failed(exitCode, stderr)]).reply();
  expect(history.findings(hookFailed)).toMatchObject([
    { summary: expect.stringMatching(summary), fixes: [{ label: expect.stringContaining(label) }] },
  ]);
});

test.each([
  ["PreToolUse", 0, "warning: jq not found, skipping the check"],
  ["PreToolUse", 0, "prettier: command not found, so nothing was formatted"],
  ["PreToolUse", 0, "cat: .env: No such file or directory"],
  ["PreToolUse", 0, "(node:7) Warning: old\n    at main (/shop/guard.js:3:9)"],
  ["PreToolUse", 2, "deploy.sh: line 9: syntax error: unexpected end of file"],
  ["PostToolUse", 0, "a.ts(1,1): error TS2307: Cannot find module 'zod'"],
  ["PostToolUse", 0, python("AssertionError: 1 != 2")],
  ["Stop", 2, python("ModuleNotFoundError: No module named 'shop'")],
])("on %s, exit %i with %j is no failure", (event, exitCode, stderr) => {
  const { history, session } = withHooks();
  session.hookRun({ event, ...failed(exitCode, stderr) }).reply();
  expect(history.findings(hookFailed)).toEqual([]);
});

test.each([
  [127, "/bin/sh: 1: /home/dev/my: not found"],
  [127, "bash: /home/dev/my: No such file or directory"],
  [2, "python3: can't open file '/home/dev/my': [Errno 2] No such file or directory"],
  [1, node("Error: Cannot find module '/home/dev/my'")],
])("exit %i with %j is a path that was split at its space", (exitCode, stderr) => {
  const history = createHistory();
  const run = failed(exitCode, stderr, { command: "run $CLAUDE_PROJECT_DIR/guard" });
  history.session({ project: "/home/dev/my shop" }).bash("ls", [run]);
  expect(history.findings(hookFailed)).toMatchObject([{ fixes: [{ label: "Quote the variable" }] }]);
});

test("only a pass on the input that it failed on resolves a guard's failure", () => {
  const { history, session } = withHooks();
  const write = (content, runs = []) => session.tool("Write", { file_path: "/a.ts", content }, runs).reply();
  write("KEY=1", [failed(1, "A secret")]);
  write("harmless");
  write("harmless", [printed("ok")]);
  session.bash("ls", [printed("{}")]).reply();
  expect(history.findings(hookFailed)).toMatchObject([{ status: "open" }]);
  write("KEY=1");
  expect(history.findings(hookFailed)).toMatchObject([{ status: "resolved" }]);
});

test("a hook that could not start is well once it has fired for anything, and not before", () => {
  const history = createHistory();
  history.settings({
    hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "uv run x" }] }] },
  });
  const session = history
    .session()
    .bash("ls", [failed(127, "sh: 1: uv: not found", { command: "uv run x" })]);
  session.tool("Read", {}).reply();
  expect(history.findings(hookFailed)).toMatchObject([{ status: "open" }]);
  session.bash("pwd").reply();
  expect(history.findings(hookFailed)).toMatchObject([{ status: "resolved" }]);
});

test("hooks with one cause share a finding, which lasts while any of them is left", () => {
  const commands = ["uv run a.py", "uv run b.py"];
  const { history, session } = withHooks(commands.map((command) => ({ command })));
  session.bash(
    "ls",
    commands.map((command) => failed(127, "sh: 1: uv: not found", { command })),
  );
  const [{ id }] = history.findings(hookFailed);
  expect(history.findings(hookFailed)).toMatchObject([
    { count: 2, summary: expect.stringMatching(/^2 hooks/) },
  ]);
  history.settings(hooksOn("PreToolUse", { command: commands[1] }));
  expect(history.findings(hookFailed)).toMatchObject([
    { id, status: "open", summary: expect.stringMatching(/^The PreToolUse hook `b`/) },
  ]);
});
