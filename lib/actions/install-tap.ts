import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { distFolder } from "@/db/sqlite-build";
import { switchOf } from "@/lib/claude/installed";
import { loopFormats } from "@/lib/claude/loop-formats";
import { type Blanks, type Scope, scopes, settingsFile } from "@/lib/claude/settings";
import {
  canBePrefix,
  envIn,
  hasTap,
  recordedVariables,
  usersPrefix,
  withoutTap,
  withTap,
} from "@/lib/claude/shell-prefix";
import { unique } from "@/lib/text/group";
import { Refusal } from "@/lib/text/refusal";
import type { Places } from "./context";
import { knownSettingsFiles } from "./install-ledger";
import { assignments, put, setSwitch } from "./install-scripts";

/** What is not given stays as it is. */
export interface TapOptions {
  tap?: boolean;
  /** Implies the tap. It is one switch for every scope. */
  guard?: boolean;
  /** Allows the tap in settings that other machines may share. */
  force?: boolean;
}

export const tapOf = ({ claude }: Places) => join(claude.scripts, "tap.sh");

export const tappedFiles = (places: Places, projects: readonly string[] = []) =>
  knownSettingsFiles(places, projects).filter(hasTap);

/** Cheap enough for every page load. */
export function tapState(places: Places): { tap: boolean; guard: boolean } {
  const tap = existsSync(switchOf(places.claude, "tap")) && tappedFiles(places).length > 0;
  return { tap, guard: tap && existsSync(switchOf(places.claude, "guard")) };
}

/** The text of a settings file with the tap as it is wanted. */
export function planTap(
  places: Places,
  settings: { file: string; text: string },
  blanks: Blanks,
  { scope, project, guard, force, ...given }: TapOptions & { scope: Scope; project: string },
): { text: string; tap: boolean } {
  if (guard && given.tap === false)
    throw new Refusal("The guard works through the tap. Leave out --no-tap or --guard.");
  const wasOn = hasTap(settings.file);
  const tap = guard || (given.tap ?? wasOn);
  if (!tap) return { text: withoutTap(settings, blanks) ?? settings.text, tap };

  if (!canBePrefix(tapOf(places))) {
    throw new Refusal(
      `Claude Code cannot run ${tapOf(places)} as a prefix, since the path has a quote, a line break or " -" in it. Set CLAUDE_CONFIG_DIR to a folder without one, or do without the tap.`,
    );
  }
  if (!wasOn && !force) refuseIfShared(places, settings.file, scope, guard ? "--guard" : "--tap");
  const beneath = scopes.slice(0, scopes.indexOf(scope)).reverse();
  const layers = [...beneath.map((lower) => envIn(settingsFile(places.claude, lower, project))), places.env];
  return { text: withTap(settings, tapOf(places), usersPrefix(layers), blanks), tap };
}

function refuseIfShared(places: Places, file: string, scope: Scope, flag: string): void {
  const why = scope === "project" ? "is shared by all who work on the project" : signOfSharing(places, file);
  if (!why) return;
  const instead =
    scope === "local"
      ? "Use another scope"
      : `Run \`hookscope install --scope local ${flag}\` in each project`;
  throw new Refusal(
    `${file} ${why}. On a machine without hookscope, the tap's entry would break the Bash tool, every hook and every MCP server. ${instead}, or add --force if no other machine reads this file.`,
  );
}

function signOfSharing({ env }: Places, file: string): string | undefined {
  const isLink = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink(file)) return "is a symlink";
  if (isLink(dirname(file))) return "is in a symlinked folder";
  const { status } = spawnSync("git", ["ls-files", "--error-unmatch", "--", basename(file)], {
    cwd: dirname(file),
    env: env as NodeJS.ProcessEnv,
    stdio: "ignore",
  });
  return status === 0 ? "is tracked by git" : undefined;
}

/** Before any settings name the script. One that is there is kept up to date, since sessions may be using it. */
export function installTap(places: Places, isWanted: boolean): void {
  if (isWanted || existsSync(tapOf(places))) put(tapOf(places), renderTap(places, distFolder()), 0o755);
}

export function renderTap({ home, claude }: Places, folder: string): string {
  const installed = assignments({
    home: home.root,
    scripts: claude.scripts,
    variables: recordedVariables.join(" "),
    states: loopFormats.map(({ path }) => path).join(" "),
    counters: unique(loopFormats.flatMap(({ counter }) => counter ?? [])).join("|"),
  });
  return `#!/bin/sh\n${installed}\n${readFileSync(join(folder, "tap.sh"), "utf8")}`;
}

/** After the settings have changed. */
export function switchTap(places: Places, guard = existsSync(switchOf(places.claude, "guard"))): void {
  const tap = tappedFiles(places).length > 0;
  setSwitch(switchOf(places.claude, "tap"), tap);
  setSwitch(switchOf(places.claude, "guard"), tap && guard);
}
