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
