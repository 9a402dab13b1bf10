import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { distFolder } from "@/db/sqlite-build";
import { unique } from "@/domain/collections";
import { Refusal } from "@/domain/errors";
import { loopFormats } from "@/lib/claude/loops/formats";
import { type Blanks, type Scope, type Settings, scopes, settingsFile } from "@/lib/claude/settings/edit";
import { switchOf } from "@/lib/claude/settings/installed";
import {
  canBePrefix,
  envIn,
  hasTap,
  recordedVariables,
  usersPrefix,
  withTap,
} from "@/lib/claude/settings/shell-prefix";
import type { Places } from "@/lib/runtime/context";
import { signOfSharing } from "./detect-sharing";
import { assignments, put, setSwitch } from "./install-scripts";
import { knownSettingsFiles } from "./remember-install";

export const tapOf = ({ claude }: Places) => join(claude.scripts, "tap.sh");

export const tappedFiles = (places: Places, projects: readonly string[] = []) =>
  knownSettingsFiles(places, projects).filter(hasTap);

/** Cheap enough for every page load. */
export function tapState(places: Places): { tap: boolean; guard: boolean } {
  const tap = existsSync(switchOf(places.claude, "tap")) && tappedFiles(places).length > 0;
  return { tap, guard: tap && existsSync(switchOf(places.claude, "guard")) };
}

/** No form of the prefix fails open, so this is said whenever the tap is on. */
export const tapRisk = (places: Places, file: string) =>
  `Wherever ${file} is read and ${tapOf(places)} is missing, as in a container with the home folder at another path, Bash exits 127, no hook runs or blocks, and no MCP server starts.`;

interface TapTarget {
  scope: Scope;
  project: string;
  force?: boolean;
  guard?: boolean;
}

/** The text of a settings file with the tap in it. */
export function planTap(places: Places, settings: Settings, blanks: Blanks, target: TapTarget): string {
  const { scope, project, force } = target;
  if (!canBePrefix(tapOf(places))) {
    throw new Refusal(
      `Claude Code cannot run ${tapOf(places)} as a prefix, since the path has a quote, a line break or " -" in it. Set CLAUDE_CONFIG_DIR to a folder without one, or do without the tap.`,
    );
  }
  if (!force && !hasTap(settings.file)) refuseIfShared(places, target);
  const beneath = scopes.slice(0, scopes.indexOf(scope)).reverse();
  const layers = [...beneath.map((lower) => envIn(settingsFile(places.claude, lower, project))), places.env];
  return withTap(settings, tapOf(places), usersPrefix(layers), blanks);
}

function refuseIfShared(places: Places, { scope, project, guard }: TapTarget): void {
  const fileOf = (scope: Scope) => settingsFile(places.claude, scope, project);
  const sharingOf = (scope: Scope) =>
    signOfSharing({ file: fileOf(scope), scope, project }, tapOf(places), places.env);
  const why = sharingOf(scope);
  if (!why) return;
  const other = (["local", "user"] as const).find((scope) => !sharingOf(scope));
  const instead = other
    ? `Run \`hookscope install --scope ${other} ${guard ? "--guard" : "--tap"}\``
    : "Do without the tap";
  throw new Refusal(
    `${fileOf(scope)} ${why}. Where the tap's script is missing, its entry breaks the Bash tool, every hook and every MCP server. ${instead}, or add --force if no other machine or container runs Claude Code with this file.`,
  );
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
