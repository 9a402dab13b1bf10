import { dirname, join, resolve } from "node:path";
import { complaintOf, missingModule, missingProgram, unfetchedPackages } from "@/domain/hooks/complaint";
import type { HookDefinition } from "@/domain/hooks/hook";
import { type HookRun, isFaulty, verdictOf } from "@/domain/hooks/run";
import { oneLine } from "@/domain/text/format";
import { wordingOf } from "@/lib/claude/firing/wording";
import { fileNamedBy } from "@/lib/claude/settings/hook-script";
import { entriesOf, statOf } from "@/lib/platform/files";
import { foldersUpFrom } from "@/lib/platform/worktree";
import type { Bench } from "./bench";

/* What a hook has on the user's machine, and not in the throwaway world. Each answer follows "It needs". */

const SECRET = "[A-Z][A-Z\\d_]*(?:TOKEN|API_KEY|SECRET|PASSWORD|WEBHOOK)[A-Z\\d_]*";

const complaints: [lack: string, sign: RegExp][] = [
  [
    "a network or a server",
    /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|fetch failed|resolve host|name resolution|Name or service not known|Network is unreachable|Connection refused|Failed to connect/i,
  ],
  [
    "credentials",
    new RegExp(
      `[Nn]ot (?:logged in|authenticated)|auth login|401 Unauthorized|locate credentials|KeyError: '${SECRET}|${SECRET}.{0,30}(?:not set|unbound|missing|required|empty)|(?:[Mm]issing|[Ss]et|No) .{0,30}${SECRET}`,
    ),
  ],
  ["the repository's remote or history", /No such remote|'origin\b|no upstream|No configured push|'HEAD[~^]/],
  [
    "a version manager's set-up",
    /rustup could not choose|No version is set for|^(?:mise|asdf|Volta)\b.*error/im,
  ],
  ["packages that are not installed", /npx canceled due to missing packages/],
];

/** A plugin is tested in an empty project. */
const NO_PROJECT =
  /ENOENT.*package\.json|No rule to make|no makefile found|find `Cargo\.toml`|go\.mod file not found|No `pyproject\.toml`/;
const ABSENCE =
  /no such file|ENOENT|not found|not exist|missing|(?:cannot|can't|could not) (?:find|open|read)/i;
const PATH = /[^\s'"`‘’:;()<>|&=,]+/g;
/** A name that a script tests, loads or runs. It may mention many another, such as the files that it protects. */
const USED_PATH =
  /(?:\s-[defrsx]|\bsource|(?:^|[;&])\s*\.|\bcat|(?:exists|isfile|isdir|open|readFile)\w*\()\s*["']?([^\s'"`;()<>|&,]+)|([^\s'"`;()=]*\/\.?bin\/[\w.-]+)/gm;
const VARIABLE = /(?:\$\{?|\benv\.|\b(?:env|environ|getenv|environ\.get)[[(]["'])([A-Z][A-Z\d_]+)/g;

/** The first of these paths that the user has and the world has not. */
function leftBehind({ world, copy }: Bench, paths: readonly string[]): string | undefined {
  const folders = { HOME: world.home, CLAUDE_PROJECT_DIR: world.project, CLAUDE_PLUGIN_ROOT: copy.root };
  for (const written of paths) {
    const filled = Object.entries(folders).reduce(
      (path, [name, folder]) => path.replace(new RegExp(`^\\$\\{?${name}\\}?`), () => folder),
      written.replace(/^~(?=\/)/, "$HOME").replace(/(?<=\w)\.$/, ""),
    );
    const path = resolve(world.project, filled);
    const original = copy.originalOf(path);
    if (original && !statOf(path) && statOf(original)) return `${original}, which is not copied`;
  }
}

/** For a lint's problem, or a hook's complaint. */
export const missingFileIn = (bench: Bench, text: string) =>
  leftBehind(
    bench,
    text.split("\n").flatMap((line) => (ABSENCE.test(line) ? (line.match(PATH) ?? []) : [])),
  );

function missingPackage({ world, copy, subject, env }: Bench, hook: HookDefinition, run: HookRun) {
  const [program, module] = [missingProgram(run), missingModule(run)?.module];
  const script = copy.originalOf(fileNamedBy(hook, world) ?? "");
  const folders = foldersUpFrom(script ? dirname(script) : subject.root, "/");
  const pythons = [join(env.HOME ?? "/", ".local"), join(subject.root, ".venv"), join(subject.root, "venv")];
  const sites = pythons.flatMap((root) =>
    entriesOf(join(root, "lib")).map(({ name }) => join(root, "lib", name, "site-packages")),
  );
  const stores = folders.map((folder) => join(folder, "node_modules"));
  const bins = [...stores.map((store) => join(store, ".bin")), ...pythons.map((root) => join(root, "bin"))];
  const places = [
    ...(program ? bins.map((bin) => join(bin, program)) : []),
    ...(module ? [...stores, ...sites].map((store) => join(store, module)) : []),
  ];
  const found = places.find((path) => statOf(path) ?? statOf(`${path}.py`));
  return found && `${found}, which is not copied`;
}

function missingVariable({ env, world }: Bench, names: readonly string[]): string | undefined {
  const name = names.find(
    (one) => env[one] && !(one in world.env) && !/^(?:CLAUDE|ANTHROPIC|PWD$)/.test(one),
  );
  return name && `$${name}, which is not passed on`;
}

/** What a run's own words show it to have lacked. */
function lackSaid(bench: Bench, hook: HookDefinition, run: HookRun, hasGoneWrong: boolean) {
  const said = `${complaintOf(run)}\n${hasGoneWrong ? (run.stdout ?? "") : ""}`;
  const lines = said.split("\n");
  const signs: typeof complaints =
    bench.subject.kind === "plugin" ? [...complaints, ["a real project", NO_PROJECT]] : complaints;
  const [complaint] = signs.flatMap(([lack, sign]) => {
    const line = lines.find((one) => sign.test(one));
    return line ? `${lack} (“${oneLine(line, 120)}”)` : [];
  });
  const unset = lines.filter((line) => /unbound|not set|KeyError|required/.test(line)).join("\n");
  return (
    missingFileIn(bench, said) ??
    missingPackage(bench, hook, run) ??
    missingVariable(bench, unset.match(/\b[A-Z][A-Z\d_]+\b/g) ?? []) ??
    (unfetchedPackages(run) && "packages from the network") ??
    complaint
  );
}

/** Many a hook does nothing, or refuses, without saying what it misses. Its script tells. */
function lackWritten(bench: Bench, hook: HookDefinition, hasGoneWrong: boolean): string | undefined {
  const script = wordingOf(hook, bench.world)
    .replace(/^\s*(?:#|\/\/).*/gm, "")
    .replace(/(?<=\$\{?\w+\}?)"(?=\/)/g, "");
  const paths = Array.from(script.matchAll(USED_PATH), ([, used, program]) => used ?? program ?? "");
  const runsPackages = hasGoneWrong && /\b(?:np[mx]|pnpm|yarn|bunx?)\s/.test(script);
  const variables = Array.from(script.matchAll(VARIABLE), ([, name = ""]) => name);
  return (
    leftBehind(bench, [...paths, ...(runsPackages ? ["node_modules"] : [])]) ??
    missingVariable(
      bench,
      variables.filter((name) => new RegExp(SECRET).test(name)),
    )
  );
}

/** A crash that has a cause of its own is the hook's, whatever else its script may miss. */
export function lackOf(bench: Bench, hook: HookDefinition, run: HookRun): string | undefined {
  const verdict = verdictOf(run);
  const [runner] = /^(?:uvx?|npx|bunx)(?= )/.exec(hook.command ?? "") ?? [];
  if (runner && (verdict === "timeout" || verdict === "cancelled"))
    return `the cache that ${runner} has in your home, and ran out of time`;
  const hasGoneWrong = isFaulty(verdict) || verdict === "blocked";
  const hasOwnCause =
    verdict === "ignored" || (verdict === "failed" && /Error\b|not found|[Ss]yntax/.test(complaintOf(run)));
  return (
    lackSaid(bench, hook, run, hasGoneWrong) ??
    (hasOwnCause ? undefined : lackWritten(bench, hook, hasGoneWrong))
  );
}
