import { expect, test } from "vitest";
import { createHistory, PROJECT } from "@/lib/findings/testing/history";
import { gitClash } from "./git-clash";

function setUp() {
  const history = createHistory();
  const a = history.session().prompt("Add retries").write("src/app.ts").write("README.md");
  const b = history.session().prompt("Look at main");
  return {
    history,
    a,
    b,
    run: (command) => b.bash(command),
    clashes: () => history.findings(gitClash),
  };
}

test("names the command and the files, folds repeats, and resolves with the turn", () => {
  const { a, b, run, clashes } = setUp();
  run("git checkout -- src");
  run(`echo ${"x".repeat(300)}; git stash`);
  const summary = expect.stringMatching(/`git stash`.*src\/app.ts and README.md/);
  expect(clashes()).toMatchObject([{ status: "open", count: 2, sessionIds: [a.id, b.id], summary }]);
  a.stop();
  run("git reset --hard");
  expect(clashes()).toMatchObject([{ status: "resolved", count: 2 }]);
});

test("raises nothing for one's own edits, a failed call, other files or another work tree", () => {
  const { history, a, b, run, clashes } = setUp();
  a.bash("git stash");
  b.event("PostToolUseFailure", { tool_name: "Bash", tool_input: { command: "git switch nowhere" } });
  history.session({ project: `${PROJECT}/inner` });
  run("git checkout -- package.json");
  for (const folder of ["../elsewhere", "inner", ".claude/worktrees/fix"]) run(`cd ${folder} && git stash`);
  expect(clashes()).toEqual([]);
});

test.each([
  ["git clean -fd"],
  ["git checkout ."],
  ["git checkout main src/app.ts"],
  ["git restore '*.ts'"],
  ["(cd /other && ls); git add -A && git commit -m wip"],
  ["git add .", "git status", `git commit -m "$(cat <<'END'\nDon't (yet\nEND\n)"`],
  ["git add -A", "git reset README.md", "git commit --amend --no-edit"],
  ["git commit src -m wip"],
])("%j and what follows takes the other's file", (...commands) => {
  const { run, clashes } = setUp();
  commands.forEach(run);
  expect(clashes()).toMatchObject([{ count: 1, summary: expect.stringContaining("src/app.ts") }]);
});

test.each([
  ["git add -A"],
  ["git add docs/ && git commit -m 'add -A'"],
  ["git add -A", "git reset", "git add notes.md", "git commit -m notes"],
  ["git add -A -- . ':!src' ':!*.md' && git commit -m rest"],
  ["git add -A && git commit notes.md -m notes"],
  ["cd docs && git add . && git commit -m docs && git clean -fd"],
  ["git checkout package.json"],
  ["git stash push -m mine notes.md"],
  ["git -C /other add -A", "git commit -m mine"],
])("%j and what follows leaves the other's files alone", (...commands) => {
  const { run, clashes } = setUp();
  commands.forEach(run);
  expect(clashes()).toEqual([]);
});

test("a commit takes no edit that was made after the staging", () => {
  const { a, run, clashes } = setUp();
  run("git add -A");
  a.write("late.ts");
  run("git commit -m wip");
  expect(clashes()).toMatchObject([
    { summary: expect.stringMatching(/`git add -A` and `git commit -m wip`.*app.ts and README.md\./) },
  ]);
});

test("git's own words count for more than the script's exit status", () => {
  const { b, clashes } = setUp();
  const call = (command) => ({ tool_name: "Bash", tool_input: { command } });
  const stdout = "error: pathspec 'nope' did not match any file(s) known to git";
  b.event("PostToolUse", { ...call("git checkout nope 2>&1 | tail"), tool_response: { stdout } });
  b.event("PostToolUseFailure", { ...call("npm test && git stash"), error: "Exit code 1" });
  expect(clashes()).toEqual([]);
  const error = "Exit code 1\nSaved working directory and index state WIP on main";
  b.event("PostToolUseFailure", { ...call("git stash && npm test"), error });
  expect(clashes()).toMatchObject([{ count: 1 }]);
});
