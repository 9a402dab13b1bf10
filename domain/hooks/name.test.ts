import fc from "fast-check";
import { expect, test } from "vitest";
import { shortNameOf, withNames } from "./name";

const ROOT = '"$CLAUDE_PLUGIN_ROOT"';
const BOOT = `node -e "const p=require('path');require(p.join(process.env.ROOT,'lib/boot.js'))"`;

test.each([
  ['"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh', "guard"],
  ['"/home/é b/hooks/guard" --strict', "guard"],
  [`node ${ROOT}/run.cjs ${ROOT}/scripts/drift-guard.mjs`, "drift-guard"],
  [`${BOOT} node scripts/with-flags.js pre:size scripts/size-check.js strict,loose`, "size-check"],
  [BOOT, "boot"],
  [`${ROOT}/hooks/run-hook.cmd greet`, "greet"],
  [`[ -f x.sh ] || exit 0; cd app && DEBUG=1 bun ${ROOT}/service.cjs hook client recall`, "service recall"],
  ["uv run --with rich --quiet .claude/hooks/audit.py --chat", "audit"],
  ["bash -lc 'cat | python3 ~/hooks/scan.py'", "scan"],
  ['S="$DIR/recap.sh"; [ -f "$S" ] || S=$(ls ~/recap.sh | head -1); [ -n "$S" ] && sh "$S"; exit 0', "recap"],
  ['W=a/gate.ps1; U=a/gate.sh; if [ -n "$WINDIR" ]; then pwsh.exe -File "$W"; else "$U"; fi', "gate"],
  ["if ls notes/*.md >/dev/null; then echo 'Update notes'; fi", "echo Update notes"],
  ["sh -e ./check.sh --config rules.js", "check"],
  ["node tools/linter/dist/index.js", "linter"],
  ["npm run --silent format", "npm run format"],
  ["python3 -m guard.cli", "guard.cli"],
  ["npx -y @acme/flow@2 hooks pre-edit --file x", "flow hooks pre-edit"],
  ["jq -r .tool_input.file_path | xargs npx prettier --write", "prettier"],
  ['if [[ "$F" =~ \\.(js|ts)$ ]]; then npx eslint src/a.js; fi', "eslint"],
  ['case "$F" in *.py) ruff format "$F";; esac', "ruff format"],
  ["# Keep off main\n[ $(git branch) != main ]", "Keep off main"],
  ['node -e "console.log(1)"', "inline node"],
  ["Checking the branch...", "Checking the branch..."],
])("%s is %s", (command, name) => expect(shortNameOf({ command })).toBe(name));

test.each([
  [{ command: "a.sh", plugin: { name: "kit@market" }, scope: { name: "deploy" } }, "kit › deploy › a"],
  [{ command: "a.sh", id: "pre:bash" }, "pre:bash"],
  [{ command: "exit 1", statusMessage: "Linting" }, "Linting"],
  [{ command: "node", args: ["/my tools/guard.js"] }, "guard"],
  [{ url: "https://me:hunter2@hooks.example/T01/xK29fj3?token=abc" }, "hooks.example"],
  [{ type: "prompt", prompt: "Is it done?" }, "prompt: Is it done?"],
  [{ type: "mcp_tool", target: "lint/check" }, "lint/check"],
  [{ type: "mod", target: "./register.js" }, "mod register"],
])("%o is %s", (hook, name) => expect(shortNameOf(hook)).toBe(name));

const namesOf = (...commands) =>
  withNames(commands.map((command) => ({ event: "Stop", command }))).map(({ name }) => name);

test("namesakes are told apart by a word of their own, never by a secret", () => {
  expect(namesOf("a/check.sh", "b/check.sh", "a/check.sh")).toEqual(["check (a)", "check (b)", "check (a)"]);
  expect(namesOf("ping --token swordfish", "ping --token marlin")).toEqual(["ping (1)", "ping (2)"]);
});

test("different commands on one event get different short names", () => {
  const word = fc.constantFrom(..."node -e sh -c a.sh b/a.sh run x y --z ; ' \" $( [[ ]] #".split(" "));
  const command = fc.array(word).map((words) => words.join(" "));
  fc.assert(
    fc.property(fc.uniqueArray(command), (commands) => {
      const names = namesOf(...commands);
      expect(new Set(names).size).toBe(commands.length);
      for (const name of names) expect(name).toMatch(/^\S.{0,80}$/);
    }),
    { seed: 1, numRuns: 80 },
  );
});
