import { expect, test } from "vitest";
import { gitCommandsIn } from "./git-commands";

const sweepsIn = (script, cwd) =>
  gitCommandsIn(script, cwd, { home: "/home/dev" }).filter(({ does }) => does === "sweep");

test.each([
  ["git checkout main", "/app"],
  ["git switch -c fix origin/main", "/app"],
  ["git checkout -", "/app"],
  ["git checkout -f", "/app"],
  ["git clean -fdx", "/app"],
  ["(cd /other && ls); git stash", "/app"],
  ["(cd /other && ls); (git stash)", "/app"],
  ["(cd /other && (ls) && git stash)", "/other"],
  ["pushd /a; pushd /b; popd; popd; git stash", "/app"],
  ["sudo -u dev env -u CI command git stash 2>&1 | tail -1", "/app"],
  ["env -C /other git stash", "/other"],
  ["bash -euo pipefail -c 'cd src; git stash'", "/app/src"],
  ['said=$(git stash) && echo "$said"', "/app"],
  ["cd ~/shop && git stash", "/home/dev/shop"],
  ['repo=/other; git -C "$repo" stash', "/other"],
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
  "git checkout -b fix",
  "git switch -c fix",
  "git clean -fdn",
  "git clean --dry-run -fd",
  "git clean -fdX",
  "git add -A",
  'echo "git stash"',
  "echo '$(git stash)'",
  `git commit -m "$(cat <<'END'\n1) Say "it's done"\ngit stash\nEND\n)"`,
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
