import { join } from "node:path";
import fc from "fast-check";
import { bash, tool } from "@/lib/testing/script";
import { oneOf } from "./seeds";

const toolName = oneOf(
  ...["Bash", "Read", "Write", "Edit", "Task", "Agent", "NotebookEdit", "mcp__my-notes__list"],
  ...["bash", "WRITE", "Bas", "dit", "mcp__my-notes", "mcp__", "my-notes", "list"],
);

const otherName = oneOf(
  ...["startup", "resume", "Startup", "start", "other", "exit", "clear", "Bash"],
  ...["general-purpose", "general", "l-purpose", "Explore"],
);

const decorations = [
  ...["N", "N", "N", "N", "^N$", "^N", "N.*", ".*N", "*N", "N*", "(N)", "N(git *)", "N(", " N", "N "],
  ...["[A-Z]N", "N__.*", "N__*", "^(?!N)", "(?i)N", 'tool == "N"', "N:*", "/N/"],
];

function matcherOf(name) {
  const part = fc.tuple(oneOf(...decorations), name).map(([shape, one]) => shape.replace("N", one));
  const listOf = (item) =>
    fc
      .tuple(
        fc.array(item, { minLength: 2, maxLength: 3 }),
        oneOf("|", "|", "|", ",", ", ", " | ", " ", "||"),
      )
      .map(([items, separator]) => items.join(separator));
  const odd = oneOf("", "*", ".*", "**", " ", "|");
  return fc.oneof(name, name, part, part, part, listOf(name), listOf(name), listOf(part), odd);
}

export const toolEvents = ["PreToolUse", "PostToolUse", "PostToolUseFailure"];
export const otherEvents = [
  "SessionStart",
  "UserPromptSubmit",
  "SubagentStart",
  "SubagentStop",
  "Stop",
  "SessionEnd",
];

export const matcherHook = fc.oneof(
  fc.record({ event: oneOf(...toolEvents), matcher: matcherOf(toolName) }),
  fc.record({ event: oneOf(...otherEvents), matcher: matcherOf(otherName) }),
  fc.record({
    event: oneOf(...toolEvents, ...toolEvents, "Stop", "SessionStart"),
    matcher: oneOf(undefined, undefined, "Bash", "Edit|Write"),
    if: fc
      .tuple(toolName, oneOf("N", "N", "N(*)", "N()", "N|Read", "N ", "N*", "N(echo *)", "N(echo"))
      .map(([name, shape]) => shape.replace("N", name)),
  }),
);

export const callsOfEachTool = (project) => [
  bash("echo one"),
  bash("ls missing"),
  tool("Write", { file_path: join(project, "a.txt"), content: "one" }),
  tool("Read", { file_path: join(project, "a.txt") }),
  tool("Edit", { file_path: join(project, "a.txt"), old_string: "one", new_string: "two" }),
  tool("mcp__my-notes__list", {}),
];

const simpleCommand = oneOf(
  ...["git status", "git", "git push", "git push origin main", "git  push   -f", "gitk", "git -C app push"],
  ...["npm test", "npm run test:unit", "rm -r build", "ls", "ls *.ts", "ls ~/src", "cd app", "cat a.txt"],
  ...[
    'git commit -m "a; rm b"',
    "echo 'git push'",
    '"git" push',
    "git 'push'",
    "echo é",
    "/usr/bin/git push",
  ],
  ...["A=1 git push", 'A="b c" npm test', "export A=1", "A=1", "timeout 5 git push", "env git push"],
  ...["xargs rm -r", "xargs -n1 rm", "nohup npm test", "sh -c 'git push'", "command git push", "eval ls"],
  ...["git push >out.txt", "npm test 2>&1", "cat <a.txt", "ls >/dev/null", "git log --format=%h HEAD~1"],
);

const hardCommand = oneOf(
  ...["echo $(git push)", "echo `date`", "git push $REMOTE", 'echo "$HOME"', "(git push)", "{ ls; }"],
  ...[
    "for a in b c; do rm $a; done",
    "if ls; then git push; fi",
    "echo {a,b}",
    "time git push",
    "! git push",
  ],
  ...["echo a\\ b", "echo 'unclosed", "ls # git push", "[ -f a ]"],
);

export const bashCall = fc
  .tuple(
    fc.array(fc.oneof({ arbitrary: simpleCommand, weight: 7 }, hardCommand), { minLength: 1, maxLength: 2 }),
    oneOf(" && ", " || ", "; ", " | ", "\n", " & "),
  )
  .map(([commands, separator]) => bash(commands.join(separator)));

export const bashRule = fc
  .tuple(
    oneOf(
      "git",
      "git push",
      "git  push",
      "git commit",
      "Git",
      "npm test",
      "npm run test",
      "rm",
      "ls",
      "cd",
      "echo",
    ),
    oneOf(
      "C",
      "C *",
      "C *",
      "C*",
      "C:*",
      "C:*",
      "* C",
      "*C*",
      "C * main",
      "C -*",
      "C .*",
      "C * && *",
      " C *",
    ),
  )
  .map(([command, shape]) => `Bash(${shape.replace("C", command)})`);

export const fileCall = ({ project, home }) =>
  fc
    .tuple(
      oneOf("Write", "Write", "Edit"),
      oneOf(project, project, project, project, home),
      oneOf("", "src", "src/deep", "app/src", "docs é"),
      oneOf("a.ts", "a.test.ts", "B.TS", ".env", ".env.local", "notes.md"),
    )
    .map(([name, ...parts]) => {
      const change = name === "Write" ? { content: "one" } : { old_string: "", new_string: "one" };
      return tool(name, { file_path: join(...parts), ...change });
    });

export const fileRule = ({ project }) =>
  fc
    .tuple(
      oneOf("Write", "Write", "Edit"),
      oneOf("", "", "", "", "./", "/", "~/", "**/", "*/", `${project}/`, `/${project}/`),
      oneOf(
        ...["*.ts", "*.test.ts", ".env", ".env*", "a.ts", "src", "src/", "src/*", "src/**", "src/**/*.ts"],
        ...["src/*.ts", "deep/**", "**", "*.{ts,md}", "[ab].ts", "?.ts", "docs é/**", "*env*"],
      ),
    )
    .map(([name, start, pattern]) => `${name}(${start}${pattern})`);
