import { baseName } from "@/domain/text/format";

/* What shells and interpreters write to standard error, as against what a hook says of its own accord. */

interface Ending {
  event: string;
  command?: string;
  exitCode?: number;
  stderr?: string;
}

/** Standard error, less the words that the client puts before it, or in its place. */
export function complaintOf({ command, stderr = "" }: Ending): string {
  const label = `[${command}]: `;
  return (stderr.startsWith(label) ? stderr.slice(label.length) : stderr)
    .replace(/^Failed with non-blocking status code: /, "")
    .replace(/^No stderr output\s*$/, "")
    .trim();
}

/** By its name alone, since a command spells the folder with variables. */
export const mentions = (command: string, path: string) => command.includes(baseName(path));

const firstCapture = (text: string, patterns: readonly RegExp[]) =>
  patterns.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);

/** Each is the whole of a message, so that "warning: jq not found, skipping" is none. */
const noProgram = [
  /(?:line \d+|: \d+|sh): ([^:\n]{1,300}): (?:command )?not found$/m,
  /(?:sh|:\d+): command not found: (.+)$/m,
  /^fish: Unknown command:? '?([^'\n]+)/m,
  /\benv: (?:can't execute )?[‘']?([^'’:\n]{1,300})[’']?: No such file or directory$/m,
  /: failed to run command [‘'](.{1,300})[’']: No such file/,
  /Executable not found in \$PATH: "(.+?)"/,
  /posix_spawn '(.+?)'/,
  /Error: spawn(?:Sync)? (\S+) ENOENT/,
];

/** Exit 127 says that much in any language. */
const noProgramAt127 = [
  /: no such file or directory: (.+)$/m,
  /(?:^|: )([^:\n]{1,300}): cannot execute: required file not found/m,
  /: ([^:\n]{1,300}): [^:\n]+$/,
];

/** Python, dash and uv exit 2 when their script is missing, which the client takes for a refusal. */
const noScript = [
  /^.{0,300}can't open file '(.+)': \[Errno 2\]/,
  /^\S*sh: 0: [Cc]an(?:not|'t) open ([^:\n]+)/,
  /^error: Failed to spawn: `(.+)`/,
];

/** A command that was split at a space names only the rest of its script's path. */
export function unopenedScript(run: Ending): string | undefined {
  const { exitCode, command = "" } = run;
  const script = exitCode === 2 ? firstCapture(complaintOf(run), noScript) : undefined;
  return script && (mentions(command, script) || /(?:^|\s)\$/.test(command)) ? script : undefined;
}

/** The program or script that a hook needed and did not find. */
export function missingProgram(run: Ending): string | undefined {
  const patterns = run.exitCode === 127 ? [...noProgram, ...noProgramAt127] : noProgram;
  return unopenedScript(run) ?? firstCapture(complaintOf(run), patterns);
}

const noModule = {
  Python: /^(?:ModuleNotFoundError|ImportError|\S*python[\d.]*): No module named '?([\w.-]+)/m,
  Node: /^Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (?:module|package) '(.+?)'/m,
  Ruby: /: cannot load such file -- (\S+) \(LoadError\)/,
  Perl: /^Can't locate (\S+)\.pm in @INC/m,
};

export function missingModule(run: Ending): { language: string; module: string } | undefined {
  const said = complaintOf(run);
  for (const [language, pattern] of Object.entries(noModule)) {
    const module = pattern.exec(said)?.[1];
    if (module) return { language, module };
  }
}

const noPackages = [
  /^(?:error:|×) ((?:No solution found|No interpreter found|Request failed after|Failed to (?:fetch|download)).*)/,
  /^npm (?:error|ERR!) (code (?:E404|ETARGET|ENOTCACHED|ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ETIMEDOUT))/,
];

/** Why uv or npx could not get what a script needs. At exit 2, a script may be passing on what its own check said. */
export function unfetchedPackages(run: Ending): string | undefined {
  const isRunners = run.exitCode !== 2 || /^uvx? /.test(run.command ?? "");
  return isRunners ? firstCapture(complaintOf(run), noPackages) : undefined;
}

/** Shells exit 2 for this too. A hook that checks the syntax of some other script has refused on purpose. */
export function syntaxError(run: Ending): string | undefined {
  const [line, source] =
    /^([^:\n]+): (?:-c: )?(?:line )?\d+: (?:[Ss]yntax error|unexpected EOF|set: Illegal option).*/.exec(
      complaintOf(run),
    ) ?? [];
  return source && (/^(?:\S*\/)?(?:ba|da)?sh$/.test(source) || mentions(run.command ?? "", source))
    ? line
    : undefined;
}

/** The line of a traceback that says what went wrong. */
export function crashLine(run: Ending): string | undefined {
  const lines = complaintOf(run).split("\n");
  const start = lines.findLastIndex((line) =>
    /^(?:Traceback \(most recent| {0,2}File ".*", line \d)/.test(line),
  );
  if (start >= 0) return lines.slice(start + 1).find((line) => /^\S/.test(line));
  const frame = lines.findIndex((line) => /^\s+at .*(?::\d+\)?|<anonymous>\))(?: \{)?$/.test(line));
  return lines.slice(0, Math.max(frame, 0)).findLast((line) => /^(?:\w*Error|error)\b/.test(line));
}

/** It did not do its work, though its exit code is that of a pass or of a refusal. */
export function hasBrokenDown(run: Ending): boolean {
  if (!run.stderr) return false;
  if (run.exitCode === 2) return Boolean(unopenedScript(run) ?? syntaxError(run) ?? unfetchedPackages(run));
  // After a call, a traceback may be that of the code which the hook checks.
  const crash = run.event === "PreToolUse" ? crashLine(run) : undefined;
  return Boolean(missingProgram(run) ?? missingModule(run) ?? crash);
}

/** What prints to standard output, and the checkers that report there. */
const PRINTER =
  /\b(?:echo|printf|print|puts|console\.log|stdout|cat <<|np[mx]|pnpm|yarn|bunx?|make|cargo|go|tsc|eslint|biome|ruff|mypy|pytest)(?!\w)(.*)/;

/** Whether a command or a script seems to write to standard output. */
export const mayPrint = (source: string) =>
  source.split(/\n|;|&&|\|\|/).some((statement) => {
    const rest = /^\s*#/.test(statement) ? undefined : PRINTER.exec(statement)?.[1];
    return (
      rest !== undefined &&
      !/>|stderr|\|(?!\s*(?:head|tail)\b)/.test(rest.replace(/"[^"]*"|'[^']*'|2>\S+/g, ""))
    );
  });
