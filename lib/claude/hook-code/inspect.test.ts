import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { readHookFile } from "@/lib/claude/settings/hook-file";
import { inspectHookFile } from "./inspect";

/** The first of these hooks, in a project with these files. */
function inspect(command, { on = ["PreToolUse"], files = {}, plugin = null, ...more } = {}) {
  const { project, home, write, remove } = createSandbox();
  onTestFinished(remove);
  for (const [name, text] of Object.entries(files)) write(join(project, name), text);
  const hooks = Object.fromEntries(
    on.map((event) => [event, [{ hooks: [{ type: "command", command, ...more }] }]]),
  );
  const file = write(join(project, ".claude/settings.json"), JSON.stringify({ hooks }));
  return inspectHookFile(readHookFile({ source: "project", plugin, file }), { project, home }).file.hooks[0]
    .code;
}

const misreads = (command, options) =>
  (inspect(command, options)?.misreads ?? []).map(({ name, meant }) =>
    [name, meant].filter(Boolean).join(" "),
  );

const sh = (text, on?) => ['"$CLAUDE_PROJECT_DIR"/h.sh', { on, files: { "h.sh": `#!/bin/bash\n${text}\n` } }];
const py = (text, on?) => [
  "uv run h.py || true",
  { on, files: { "h.py": `import json, os, sys\n${text}\n` } },
];
const js = (text, on?) => ["node $CLAUDE_PROJECT_DIR/h.mjs", { on, files: { "h.mjs": text } }];
const inline = (command, on?) => [command, { on }];

test.each([
  ["$CLAUDE_TOOL_INPUT tool_input", inline('echo "$CLAUDE_TOOL_INPUT" | grep -q "rm -rf" && exit 2')],
  ["$CLAUDE_TOOL_INPUT tool_input", inline(`jq -r '.command' <<< "$CLAUDE_TOOL_INPUT"`)],
  ["$CLAUDE_TOOL_INPUT tool_input", inline(`bash -c 'echo $CLAUDE_TOOL_INPUT | jq .command'`)],
  ["$CLAUDE_TOOL_INPUT tool_input", inline(`python3 -c 'import os; os.environ["CLAUDE_TOOL_INPUT"]'`)],
  ["$CLAUDE_FILE_PATHS tool_input.file_path", inline("npx prettier --write $CLAUDE_FILE_PATHS")],
  ["$TOOL_INPUT_file_path tool_input.file_path", inline('lint "$TOOL_INPUT_file_path"')],
  ["$FILE tool_input.file_path", inline('ruff format "$FILE"')],
  ["{{file_path}} tool_input.file_path", inline("prettier --write {{file_path}}")],
  ["$1 tool_input", inline('echo "$1" | grep -q sudo && exit 2')],
  ["$CLAUDE_USER_PROMPT prompt", inline('echo "$CLAUDE_USER_PROMPT" >>log', ["UserPromptSubmit"])],
  ["$CLAUDE_SESSION_ID session_id", inline("touch /tmp/$CLAUDE_SESSION_ID", ["Stop"])],
  ["$CLAUDE_ENV_FILE", inline('echo "export A=1" >>"$CLAUDE_ENV_FILE"', ["UserPromptSubmit"])],
  ["$CLAUDE_PLUGIN_ROOT", inline("$CLAUDE_PLUGIN_ROOT/check.sh")],
  [".tool_input tool_input", inline("jq -r .tool_input.file_path | xargs lint", ["Stop"])],
  [".tool_response tool_response", inline("cat | jq -r '.tool_response.stdout'")],
  [".command tool_input.command", inline(`[ "$(jq -r '.command // empty')" = ls ]`)],
  ["$CLAUDE_TOOL_INPUT tool_input", sh(`cmd=$(echo "\${CLAUDE_TOOL_INPUT:-}" | jq -r .command)`)],
  [
    "$CLAUDE_TOOL_INPUT tool_input",
    sh(`echo "$CLAUDE_TOOL_INPUT" | python3 -c "import sys; sys.stdin.read()"`),
  ],
  [
    "$CLAUDE_TOOL_INPUT tool_input",
    sh('# It isn\'t safe.\r\ncase "$CLAUDE_TOOL_INPUT" in *rm*) exit 2;; esac\r'),
  ],
  [
    "$CLAUDE_TOOL_INPUT tool_input",
    sh('cat >/dev/null\nif echo "$CLAUDE_TOOL_INPUT" | grep rm; then exit 2; fi'),
  ],
  ["$TOOL_INPUT tool_input", sh(`TOOL_INPUT="\${TOOL_INPUT:-}"\necho "$TOOL_INPUT"`)],
  ["$1 tool_input", sh('log() {\n  echo hi\n}\nFILE="$1"\nprettier "$FILE"')],
  ["$1 tool_input", sh('if [[ "$1" == *"rm -rf"* ]]; then exit 2; fi')],
  [".toolInput tool_input", sh(`input=$(cat)\ncmd=$(echo "$input" | jq -r '.toolInput.command')`)],
  [".toolInput tool_input", sh(`read -r line\njq -r '.toolInput.command' <<<"$line"`)],
  [".user_prompt prompt", sh(`IN=$(</dev/stdin)\njq -r .user_prompt <<<"$IN"`, ["UserPromptSubmit"])],
  ["$CLAUDE_TOOL_INPUT tool_input", py('data = json.loads(os.environ.get("CLAUDE_TOOL_INPUT", "{}"))')],
  ["$TOOL_NAME tool_name", py('name = os.getenv("TOOL_NAME")')],
  ["sys.argv[1] tool_input", py("command = sys.argv[1] if len(sys.argv) > 1 else ''")],
  [".toolInput tool_input", py('data = json.load(sys.stdin)\ntool_input = data.get("toolInput", {})')],
  [
    ".tool_output tool_response",
    py('raw = sys.stdin.read()\nd = json.loads(raw)\nd["tool_output"]', ["PostToolUse"]),
  ],
  [".user_prompt prompt", py('print(json.load(sys.stdin)["user_prompt"])', ["UserPromptSubmit"])],
  ["$CLAUDE_TOOL_INPUT tool_input", js('const input = JSON.parse(process.env.CLAUDE_TOOL_INPUT || "{}");')],
  ["$CLAUDE_TOOL_NAME tool_name", js("const { CLAUDE_TOOL_NAME } = process.env;")],
  ["process.argv[2] tool_input", js("const file = process.argv[2];")],
  [".toolName tool_name", js('const { toolName } = JSON.parse(fs.readFileSync(0, "utf8"));')],
  [
    ".tool_input tool_input",
    js(
      'let s = "";\nprocess.stdin.on("data", (c) => (s += c));\nconst data = JSON.parse(s);\nlint(data?.tool_input);',
      ["Stop"],
    ),
  ],
])("%s is blamed in %j", (expected, [command, options]) => {
  expect(misreads(command, options)).toEqual([expected]);
});

test.each([
  inline("jq -r .tool_input.file_path | xargs prettier --write"),
  inline(`jq -r '.tool_input | .command'`),
  inline(`jq -r .tool_input.file_path | { read FILE; prettier "$FILE"; }`),
  inline(`jq -r .tool_input.file_path | xargs sh -c 'lint "$1"' _`),
  inline(`git status --short | awk '{print $1}'`),
  inline('for file in *.ts; do lint "$file"; done'),
  inline("echo 'Do not use $CLAUDE_TOOL_INPUT' # nor $CLAUDE_FILE_PATHS"),
  inline('echo "$CLAUDE_CODE_SESSION_ID $CLAUDE_PROJECT_DIR $CLAUDE_NEW_THING $PWD $EDITOR"'),
  inline('echo "export A=1" >>"$CLAUDE_ENV_FILE"', ["SessionStart"]),
  inline(`"\${CLAUDE_PLUGIN_ROOT:-$HOME/tools}/check.sh"`),
  inline(`touch "/tmp/\${CLAUDE_SESSION_ID:-any}"`),
  inline("jq -r .command package.json"),
  inline("curl -s localhost | jq -r .toolName"),
  inline("jq -c '{tool: .tool_name}' >>log", ["Stop", "PreToolUse"]),
  sh("# Once read $CLAUDE_TOOL_INPUT.\njq -r .tool_input.command"),
  sh('CLAUDE_TOOL_INPUT=$(cat)\necho "$CLAUDE_TOOL_INPUT"'),
  sh(`input="\${CLAUDE_TOOL_INPUT:-$(cat)}"`),
  sh('input=$(cat)\nif [ -z "$input" ]; then\n  input=$CLAUDE_TOOL_INPUT\nfi'),
  sh(`eval "$(jq -r '@sh "TOOL_NAME=\\(.tool_name)"')"\necho "$TOOL_NAME"`),
  sh('source "$LIB/$NAME"\necho "$TOOL_NAME"'),
  sh('log() {\n  echo "$1"\n}\nsay() { echo "$1"; }\nlog hi'),
  sh(`[ "\${1:-}" = --help ] && exit\nfolder=\${1:-.}`),
  sh(`jq -r '.tool_input.command // .toolInput.command'`),
  sh(`in=$(cat)\n[ "$(jq -r .hook_event_name <<<"$in")" = Stop ] || jq .tool_input <<<"$in"`, ["Stop"]),
  sh(`tail -1 "$(jq -r .transcript_path)" | jq -r .sessionId`, ["Stop"]),
  py('"""Not os.environ["CLAUDE_TOOL_INPUT"]."""\n# os.getenv("TOOL_NAME")'),
  py('raw = sys.stdin.read() or os.environ.get("CLAUDE_TOOL_INPUT", "")'),
  py('data = json.load(sys.stdin)["tool_input"]\ndata["command"]'),
  py('data = json.load(sys.stdin)\ndata = data.get("tool_input")\ndata.get("file_path")'),
  py('data = json.load(sys.stdin)\nrow = json.loads(line)\nrow.get("tool_name")', ["Stop"]),
  js("// process.env.CLAUDE_TOOL_INPUT\n/* process.env.TOOL_NAME */"),
  js('const d = JSON.parse(fs.readFileSync(0, "utf8"));\nconst name = d.tool_name ?? d.toolName;'),
  js("const python = `path = sys.argv[1]`;"),
  js("module.exports = (data) => data.session_id ?? process.env.CLAUDE_TOOL_INPUT ?? data.tool_input;"),
  sh(`while read -r call; do jq .input <<<"$call"; done <calls.jsonl`),
  ["./h.sh stop", { on: ["Stop"], files: { "h.sh": '[ "$1" = pre ] && jq .tool_input' } }],
  ["./h.sh pre", { files: { "h.sh": 'echo "$1"' } }],
  ["eslint h.js", { files: { "h.js": "process.env.CLAUDE_TOOL_INPUT" } }],
  [
    "./h.sh",
    {
      files: {
        "h.sh": '. "$(dirname "$0")/lib.sh"\necho "$CLAUDE_TOOL_NAME"',
        "lib.sh": "CLAUDE_TOOL_NAME=x",
      },
    },
  ],
  ["$CLAUDE_PLUGIN_ROOT/check.sh", { plugin: { name: "tools", root: "/nowhere" } }],
  ["Write-Output $input", { shell: "powershell" }],
])("nothing is blamed in %s %j", (command, options) => {
  expect(misreads(command, options)).toEqual([]);
});

test("a misread is placed in the script that has it, even one that another runs", () => {
  const files = {
    "my hooks/run.sh": 'python3 "$DIR/guard.py"',
    "my hooks/guard.py": '# a\n\nos.getenv("TOOL_INPUT")',
  };
  expect(inspect("sh", { args: [`\${CLAUDE_PROJECT_DIR}/my hooks/run.sh`], files }).misreads).toMatchObject([
    { name: "$TOOL_INPUT", script: { path: expect.stringMatching(/my hooks\/guard\.py$/), line: 3 } },
  ]);
});

test.each([
  ["always", inline('env -u CLAUDECODE claude -p "Sum it up" >>notes.md')],
  ["maybe", sh('[ -n "$IN_HOOK" ] && exit 0\nIN_HOOK=1 claude -p hi')],
  ["maybe", py('subprocess.run(["claude", "-p", "hi"])')],
  [undefined, inline(`claude -p hi --settings '{"disableAllHooks":true}'`)],
  [undefined, inline("claude --version; echo claude -p")],
  [undefined, js('path.join(root, "claude", "notes")')],
])("startsClient is %s for %j", (expected, [command, options]) => {
  expect(inspect(command, options)?.startsClient).toBe(expected);
});
