import { expect, test } from "vitest";
import { createStory } from "@/e2e/support/story";
import { sweepsIn } from "@/lib/findings/analysis/files/git-commands";

test.each([
  ["git checkout main", "/app"],
  ["git switch -c fix", "/app"],
  ["git stash", "/app"],
  ["git stash -u && npm test", "/app"],
  ["git stash pop", "/app"],
  ["git reset HEAD~1 --hard", "/app"],
  ["git commit -am 'wip'", "/app"],
  ["git commit -m wip --all", "/app"],
  ["git restore .", "/app"],
  ["GIT_EDITOR=true env A=1 /usr/bin/git -c core.pager=cat --no-pager commit -a", "/app"],
  ["npm test\nif true; then git stash; fi", "/app"],
  ["bash -lc 'git reset --hard'", "/app"],
  ['cd "$(git rev-parse --show-toplevel)" && git stash', "/app"],
  ["cd ../lib && make; cd -; git stash", "/app"],
  ["cd 'my src' && git stash", "/app/my src"],
  ["git -C ../other checkout main", "/other"],
  ["git --work-tree=/other stash", "/other"],
])("%j sweeps %s", (script, folder) => {
  expect(sweepsIn(script, "/app")).toMatchObject([{ folder }]);
});

test.each([
  "git stash list",
  "git stash show -p",
  "git reset --soft HEAD~1",
  "git restore --staged app.ts",
  "git commit --amend --no-edit",
  "git commit -m '-a is for git checkout'",
  "git commit -madd",
  "git commit -a --dry-run",
  "git checkout --help",
  "git log --grep checkout",
  "echo git checkout main",
  "ls # git stash",
  "cat <<END\ngit reset --hard\nEND",
  'cd "$OTHER" && git stash',
  "GIT_WORK_TREE=/other git stash",
])("%j sweeps nothing", (script) => {
  expect(sweepsIn(script, "/app")).toEqual([]);
});

function setUp() {
  const story = createStory({ start: Date.now() - 600_000 });
  const a = story.session({ live: true }).prompt("Add retries").write("src/app.ts").write("README.md");
  const b = story.session({ live: true }).prompt("Look at main");
  return {
    story,
    a,
    b,
    run: (command) => b.tool("Bash", { command }),
    clashes: () => story.findings("git-clash"),
  };
}

test("names the command and the files, folds repeats, and resolves with the turn", async () => {
  const { a, b, run, clashes } = setUp();
  run("git checkout -- src");
  run(`echo ${"x".repeat(300)}; git stash`);
  const summary = expect.stringMatching(/`git stash`.*src\/app.ts and README.md/);
  expect(await clashes()).toMatchObject([{ status: "open", count: 2, sessionIds: [a.id, b.id], summary }]);
  a.stop();
  run("git reset --hard");
  expect(await clashes()).toMatchObject([{ status: "resolved", count: 2 }]);
});

test("raises nothing for one's own edits, a failed call, other files or another work tree", async () => {
  const { story, a, b, run, clashes } = setUp();
  a.tool("Bash", { command: "git stash" });
  b.payload("PostToolUseFailure", { tool_name: "Bash", tool_input: { command: "git switch nowhere" } });
  story.write(`${story.project}/inner/.git`, "gitdir: ../.git/worktrees/inner\n");
  story.session({ project: `${story.project}/inner` });
  run("git checkout -- package.json");
  for (const folder of ["../elsewhere", "inner", ".claude/worktrees/fix"]) run(`cd ${folder} && git stash`);
  expect(await clashes()).toEqual([]);
});
