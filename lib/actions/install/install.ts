import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { describeUnbuilt, sqliteLoads } from "@/db/sqlite-build";
import { Refusal } from "@/domain/errors";
import { plural } from "@/domain/text/format";
import { isAtLeast } from "@/domain/text/version";
import { askClientVersion } from "@/lib/claude/ask-version";
import {
  blanksOf,
  type Scope,
  scopes,
  settingsFile,
  withOwnHooks,
  withoutOwnHooks,
} from "@/lib/claude/settings/edit";
import { readSettings, replaceSettings } from "@/lib/claude/settings/file";
import { readLedger } from "@/lib/claude/settings/installed";
import { isOwnHook } from "@/lib/claude/settings/own-entries";
import { hasTap, withoutTap } from "@/lib/claude/settings/shell-prefix";
import { spellingFor } from "@/lib/claude/settings/slash-commands";
import { OLDEST_CLIENT, recordedEvents } from "@/lib/claude/versions";
import { createHome } from "@/lib/home/paths";
import { spoolObservation } from "@/lib/home/spool";
import { removeIfEmpty } from "@/lib/platform/remove";
import type { Places } from "@/lib/runtime/context";
import { backUpSettings, redactSettingsBackups } from "./back-up-settings";
import { pinClient } from "./check-install";
import { partsAfter, type SwitchOptions } from "./choose-parts";
import { installCommands } from "./install-commands";
import { installMod, removeMod } from "./install-mod";
import { installScripts, recorderOf, removeScripts, setSwitch } from "./install-scripts";
import { installTap, planTap, switchTap } from "./install-tap";
import { noteEdition } from "./refresh-hooks";
import { knownSettingsFiles, remember } from "./remember-install";

export { tapState } from "./install-tap";

export interface InstallOptions extends SwitchOptions {
  scope: Scope;
  /** For the project and local scopes. The working directory unless given. */
  project?: string;
  /** Allows the tap in settings that other machines may share. */
  force?: boolean;
  /** Only the switches are asked for, and not the recorder. By default, whenever one is named and recording is on. */
  isSwitch?: boolean;
}

export interface InstallPlan {
  file: string;
  /** Empty when there is no such file yet. */
  before: string;
  /** Empty when the file is deleted. */
  after: string;
  changed: boolean;
  events: string[];
  /** Whether this file has the recorder, and the tap, afterwards. */
  recorder: boolean;
  tap: boolean;
  /** Null when no client was found. */
  clientVersion: string | null;
}

/** What `install` would do to the settings. It writes nothing. */
export const planInstall = (places: Places, options: InstallOptions): InstallPlan =>
  prepare(places, options).plan;

export function install(places: Places, options: InstallOptions): InstallPlan & { backup: string | null } {
  const { plan, settings, replacement, entry, keepsClient } = prepare(places, options);
  const { file, changed, recorder, events } = plan;
  // The hooks that are there may still work, with the Node and the SQLite that they have.
  if (!sqliteLoads()) throw new Refusal(`Nothing was changed. ${describeUnbuilt()}`);
  createHome(places.home);
  installScripts(places);
  installTap(places, plan.tap);
  noteEdition(places);
  installMod(places, plan.clientVersion);
  if (!keepsClient) {
    installCommands(places, spellingFor(plan.clientVersion));
    pinClient(places);
  }
  redactSettingsBackups(places.home);

  remember(places, file, recorder ? entry : undefined);
  const backup = changed ? backUpSettings(places.home, settings) : null;
  if (changed) replaceSettings(settings, replacement);
  if (recorder) remember(places, file, { ...entry, events });
  else if (changed && entry.madeFolder) removeIfEmpty(dirname(file));

  switchTap(places, options.guard);
  setSwitch(places.claude.sessionIdSwitch, options.exportSessionId);
  if (options.notices !== undefined) setSwitch(places.claude.noticesOffSwitch, !options.notices);
  if (!isInstalled(places, [options.project ?? process.cwd()])) {
    removeMod(places);
    removeScripts(places);
  }
  if (changed) logChange(places, plan);
  return { ...plan, backup };
}

function logChange({ home }: Places, { file: path, recorder, tap, events }: InstallPlan): void {
  const summary = recorder
    ? `Installed the recorder${tap ? " and the tap" : ""} on ${plural(events.length, "event")} in ${path}`
    : `Removed the tap from ${path}, and the recorder that came with it`;
  spoolObservation(home, null, {
    kind: "action",
    data: { action: recorder ? "install" : "uninstall", summary, path },
  });
}

/** Whether the recorder is there and some settings call it. Cheap enough for every page load. */
export const isInstalled = (places: Places, projects: readonly string[] = []) =>
  existsSync(recorderOf(places)) && knownSettingsFiles(places, projects).some(hasOwnHooks);

/** Whether our hooks run in the sessions of this project. */
export const runsIn = (places: Places, project: string) =>
  existsSync(recorderOf(places)) &&
  scopes.some((scope) => hasOwnHooks(settingsFile(places.claude, scope, project)));

export function requireHooks(places: Places, project: string | null, purpose: string): void {
  if (project === null ? isInstalled(places) : runsIn(places, project)) return;
  throw new Refusal(
    `It takes hookscope's Stop hook to ${purpose}, and that is not installed for this project. Run \`hookscope install\`, then try again.`,
  );
}

/** The settings files that have anything of ours in them. */
export const editedFiles = (places: Places, projects: readonly string[] = []) =>
  knownSettingsFiles(places, projects).filter((file) => hasOwnHooks(file) || hasTap(file));

export function hasOwnHooks(file: string): boolean {
  try {
    return isOwnHook(readFileSync(file, "utf8"));
  } catch {
    return false; // The client cannot read it either.
  }
}

function prepare(places: Places, options: InstallOptions) {
  const { scope, project = process.cwd() } = options;
  const clientVersion = askClientVersion(places.env);
  if (clientVersion && !isAtLeast(clientVersion, OLDEST_CLIENT)) {
    throw new Refusal(
      `Claude Code ${clientVersion} would ignore a settings file with these hooks in it. Update it to ${OLDEST_CLIENT} or later.`,
    );
  }
  const settings = readSettings(settingsFile(places.claude, scope, project));
  const { file } = settings;
  const known = readLedger(places)[file];
  const hadRecorder = isOwnHook(settings.text ?? "");
  // While our hooks are in a file, only the earlier entry knows what it was like without them.
  const earlier = hadRecorder ? known : undefined;
  const isSwitch = options.isSwitch ?? namesSwitchOfInstall(places, { ...options, project });
  // A switch that cannot ask the client leaves standing what the install learnt of it.
  const keepsClient = isSwitch && hadRecorder && clientVersion === null;
  const events = (keepsClient && known?.events) || recordedEvents(clientVersion);
  const blanks = { ...earlier?.blanks, ...blanksOf(settings) };
  const { recorder, tap, ...reasons } = partsAfter(
    { ...earlier, recorder: hadRecorder, tap: hasTap(file) },
    options,
    isSwitch,
  );

  const hooked = { file, text: recorder ? withOwnHooks(settings, events, blanks) : settings.text };
  const text = tap ? planTap(places, hooked, blanks, { ...options, project }) : withoutTap(hooked, blanks);
  const replacement = recorder ? text : withoutOwnHooks({ file, text }, blanks);
  const [before, after, changed] = [settings.text ?? "", replacement ?? "", replacement !== settings.text];
  const entry = {
    events: known?.events?.filter((event) => events.includes(event)),
    blanks,
    madeFolder: earlier?.madeFolder ?? !existsSync(dirname(file)),
    ...reasons,
  };
  return {
    plan: { file, before, after, changed, events, recorder, tap, clientVersion },
    settings,
    replacement,
    entry,
    keepsClient,
  };
}

/** A first `install --tap` asks for the recorder too. Once that is recording, the flag is only a switch. */
function namesSwitchOfInstall(places: Places, options: InstallOptions & { project: string }): boolean {
  const { scope, project, tap, guard, exportSessionId, notices } = options;
  if ((tap ?? guard ?? exportSessionId ?? notices) === undefined) return false;
  return scope === "user" ? isInstalled(places, [project]) : runsIn(places, project);
}
