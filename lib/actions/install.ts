import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { describeUnbuilt, sqliteLoads } from "@/db/sqlite-build";
import { readLedger } from "@/lib/claude/installed";
import { isOwnHook } from "@/lib/claude/own-entries";
import {
  blanksOf,
  type Scope,
  type Settings,
  scopes,
  settingsFile,
  withOwnHooks,
} from "@/lib/claude/settings";
import { readSettings, replaceSettings } from "@/lib/claude/settings-file";
import { hasTap } from "@/lib/claude/shell-prefix";
import { askClientVersion, OLDEST_CLIENT, recordedEvents } from "@/lib/claude/versions";
import { createHome } from "@/lib/home/paths";
import { spoolFact } from "@/lib/home/spool";
import { plural } from "@/lib/text/format";
import { Refusal } from "@/lib/text/refusal";
import { isAtLeast } from "@/lib/text/version";
import type { Places } from "./context";
import { installCommands } from "./install-commands";
import { knownSettingsFiles, remember } from "./install-ledger";
import { installScripts, recorderOf, setSwitch } from "./install-scripts";
import { installTap, planTap, switchTap, type TapOptions } from "./install-tap";
import { noteEdition } from "./refresh-hooks";
import { backUpSettings, redactSettingsBackups } from "./settings-backups";

export { tapState } from "./install-tap";

export interface InstallOptions extends TapOptions {
  scope: Scope;
  /** For the project and local scopes. The working directory unless given. */
  project?: string;
  /** Whether the Bash tool gets `CLAUDE_SESSION_ID`. It is one switch for every scope. */
  exportSessionId?: boolean;
}

export interface InstallPlan {
  file: string;
  /** Empty when there is no such file yet. */
  before: string;
  after: string;
  changed: boolean;
  events: string[];
  /** Whether this file has the tap afterwards. */
  tap: boolean;
  /** Null when no client was found. */
  clientVersion: string | null;
}

/** What `install` would do to the settings. It writes nothing. */
export const planInstall = (places: Places, options: InstallOptions): InstallPlan =>
  prepare(places, options).plan;

export function install(places: Places, options: InstallOptions): InstallPlan & { backup: string | null } {
  const { plan, settings, entry } = prepare(places, options);
  // The hooks that are there may still work, with the Node and the SQLite that they have.
  if (!sqliteLoads()) throw new Refusal(`Nothing was changed. ${describeUnbuilt()}`);
  createHome(places.home);
  installScripts(places);
  installTap(places, plan.tap);
  noteEdition(places);
  installCommands(places, plan.clientVersion);
  remember(places, plan.file, entry);
  redactSettingsBackups(places.home);
  const backup = plan.changed ? backUpSettings(places.home, settings) : null;
  if (plan.changed) replaceSettings(settings, plan.after);
  remember(places, plan.file, { ...entry, events: plan.events });
  switchTap(places, options.guard);
  setSwitch(places.claude.sessionIdSwitch, options.exportSessionId);
  if (!plan.changed) return { ...plan, backup };

  const summary = `Installed the recorder${plan.tap ? " and the tap" : ""} on ${plural(plan.events.length, "event")} in ${plan.file}`;
  spoolFact(places.home, null, { kind: "action", data: { action: "install", summary, path: plan.file } });
  return { ...plan, backup };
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

function prepare(places: Places, { scope, project = process.cwd(), ...wanted }: InstallOptions) {
  const clientVersion = askClientVersion(places.env);
  if (clientVersion && !isAtLeast(clientVersion, OLDEST_CLIENT)) {
    throw new Refusal(
      `Claude Code ${clientVersion} would ignore a settings file with these hooks in it. Update it to ${OLDEST_CLIENT} or later.`,
    );
  }
  const events = recordedEvents(clientVersion);
  const settings = readSettings(settingsFile(places.claude, scope, project));
  const entry = ledgerEntry(places, settings, events);
  const before = settings.text ?? "";
  const hooked = { ...settings, text: withOwnHooks(settings, events, entry.blanks) };
  const { text: after, tap } = planTap(places, hooked, entry.blanks, { scope, project, ...wanted });
  const plan = { file: settings.file, before, after, changed: after !== before, events, tap, clientVersion };
  return { plan, settings, entry };
}

/** While our hooks are in a file, only the earlier entry knows what it was like without them. */
function ledgerEntry(places: Places, settings: Settings, events: readonly string[]) {
  const known = readLedger(places)[settings.file];
  const earlier = isOwnHook(settings.text ?? "") ? known : undefined;
  return {
    events: known?.events?.filter((event) => events.includes(event)),
    blanks: { ...earlier?.blanks, ...blanksOf(settings) },
    madeFolder: earlier?.madeFolder ?? !existsSync(dirname(settings.file)),
  };
}
