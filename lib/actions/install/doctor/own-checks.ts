import { accessSync, constants } from "node:fs";
import { dirname } from "node:path";
import { examineDb } from "@/db/open";
import { rebuildCommand } from "@/db/sqlite-build";
import { unique } from "@/domain/collections";
import { messageOf } from "@/domain/errors";
import { switchedOffBy } from "@/domain/hooks/hook";
import { formatList, plural } from "@/domain/text/format";
import { shellQuote } from "@/domain/text/shell";
import { commandsOf } from "@/domain/text/shell-words";
import { recorderOf } from "@/lib/actions/install/install-scripts";
import { folderFault } from "@/lib/claude/sessions/folder";
import { missingScripts } from "@/lib/claude/settings/installed";
import { isExecutable } from "@/lib/claude/settings/lint";
import { isSameEntry, ownEntries } from "@/lib/claude/settings/own-entries";
import { OLDEST_CLIENT, recordedEvents } from "@/lib/claude/versions";
import { installCommandFor, switchOnFix } from "@/lib/findings/analysis/hooks/install-fixes";
import { findingKinds } from "@/lib/findings/catalog";
import { whyLosing } from "@/lib/home/health";
import { readSettings } from "@/lib/home/settings";
import { statOf, textOf } from "@/lib/platform/files";
import { foldersUpFrom } from "@/lib/platform/worktree";
import type { Check, Problem, Setup } from "./check";
import { roundTrip } from "./round-trip";

/** A problem that installing mends, in the scope that was used before. */
function reinstall({ installs: [first], project, hasSqlite }: Setup, code: string, summary: string): Problem {
  const scope = first?.source ?? "user";
  const install = installCommandFor(scope, scope === "user" ? null : project);
  const rebuild = hasSqlite ? undefined : rebuildCommand();
  const command = rebuild ? `${rebuild} && ${install}` : install;
  return {
    code,
    summary,
    fix: { label: "Install", detail: "Your other settings stay as they are.", command },
  };
}

/** One of the values that `install` wrote at the top of the recorder. */
function pinned(setup: Setup, name: string): string | undefined {
  const prefix = `installed_${name}=`;
  const words = [...commandsOf(textOf(recorderOf(setup)) ?? "")].flatMap((command) => command.words);
  return words.find(({ text }) => text.startsWith(prefix))?.text.slice(prefix.length);
}

/** A folder that is not there yet is made in the nearest one that is. */
function* unwritable(folder: string): Generator<Problem> {
  const nearest = foldersUpFrom(folder).find(statOf) ?? dirname(folder);
  try {
    accessSync(`${nearest}/.`, constants.W_OK | constants.X_OK);
  } catch {
    yield {
      code: "folder-unwritable",
      summary: `${nearest} is not a folder that you can write to.`,
      fix: {
        label: "Make it writable",
        detail: "Move it aside if it is a file.",
        command: `chmod u+rwx ${shellQuote(nearest)}`,
      },
    };
  }
}

export const ownChecks: Check[] = [
  {
    name: "entries",
    claim: "The settings call the recorder on every event of this client",
    *examine(setup) {
      const { files, hooks, installs, clientVersion } = setup;
      const off = switchedOffBy(files, "user");
      if (off) {
        const summary = `${off.by.file} sets "${off.setting}", so nothing is recorded.`;
        yield { code: "hooks-disabled", summary, fix: switchOnFix(off.by.file, off.setting) };
      }
      if (installs.length === 0) {
        yield reinstall(setup, "not-installed", "hookscope is not installed for this project.");
        return;
      }
      // Installing refuses a file that is void, and the check of settings files reports it.
      if (installs.some(({ faults }) => faults.length > 0)) return;
      const missing = ownEntries(recordedEvents(clientVersion)).filter(
        (entry) => !hooks.some((hook) => isSameEntry(hook, entry)),
      );
      const lost = unique(missing.map(({ event }) => event));
      if (lost.length === 0) return;
      const events = lost.length > 4 ? plural(lost.length, "event") : formatList(lost);
      const client = `Claude Code ${clientVersion ?? OLDEST_CLIENT}`;
      yield reinstall(
        setup,
        "entries-outdated",
        `The recorder's entry is missing or outdated on ${events} of ${client}.`,
      );
    },
  },
  {
    name: "scripts",
    claim: "The scripts are there, and so is the Node that they use",
    needsInstall: true,
    *examine(setup) {
      const missing = missingScripts(setup.claude);
      const node = pinned(setup, "node");
      if (missing.length > 0) yield reinstall(setup, "scripts-missing", `Missing: ${formatList(missing)}.`);
      if (node && !isExecutable(node)) {
        yield reinstall(setup, "node-missing", `The hooks use ${node}, which is gone.`);
      }
    },
  },
  {
    name: "folders",
    claim: "The data and sessions folders can be written",
    *examine(setup) {
      const { home, claude, env } = setup;
      yield* unwritable(home.spool);
      const loss = whyLosing(home);
      if (loss) {
        const detail = "Free the disk, or mend what another check reports. Then any list drains the spool.";
        yield {
          code: "losing-payloads",
          summary: loss,
          fix: { label: "Make room", detail, command: "hookscope sessions" },
        };
      }
      const recordsTo = pinned(setup, "home");
      if (recordsTo && recordsTo !== home.root && !env.HOOKSCOPE_HOME) {
        yield reinstall(
          setup,
          "home-differs",
          `The hooks record to ${recordsTo}, but this command reads ${home.root}.`,
        );
      }
      const fault = folderFault(claude.sessionFolders);
      if (!fault) return yield* unwritable(claude.sessionFolders);
      yield {
        code: "sessions-folder",
        summary: `${claude.sessionFolders} ${fault}, so sessions get no folder.`,
        fix: {
          label: "Use another folder",
          detail: "Set HOOKSCOPE_SESSIONS_DIR to one of your own, and install again.",
        },
      };
    },
  },
  {
    name: "database",
    claim: "SQLite loads, and the database is sound and can be written",
    *examine(setup) {
      const { home, hasSqlite } = setup;
      if (!hasSqlite) {
        const summary = `better-sqlite3 is not built for Node ${process.versions.node}. Without it nothing is stored, and the loop guard is off.`;
        yield reinstall(setup, "database", summary);
        return;
      }
      try {
        examineDb(statOf(home.database) ? home.database : ":memory:");
      } catch (error) {
        const fix = {
          label: "Mend the database",
          detail: `Nothing is stored in ${home.database} until then.`,
        };
        yield { code: "database", summary: messageOf(error), fix };
      }
    },
  },
  {
    name: "own-settings",
    claim: "hookscope's own settings can be read",
    *examine({ home }) {
      const { settings, fault } = readSettings(home);
      const problem = (summary: string, detail: string) => ({
        code: "own-settings",
        summary,
        fix: { label: `Edit ${home.settings}`, detail },
      });
      if (fault) yield problem(fault, "Until then, mutes and automatic reaping are off.");
      for (const kind of settings.mute.kinds.filter((kind) => !findingKinds.includes(kind))) {
        yield problem(
          `"${kind}" is muted, and no finding has that kind.`,
          `The kinds are ${findingKinds.join(", ")}.`,
        );
      }
    },
  },
  {
    name: "round-trip",
    claim: "A test payload goes through the recorder into a database",
    needsInstall: true,
    needsSqlite: true,
    *examine(setup) {
      const stuck = roundTrip(setup);
      if (stuck) yield reinstall(setup, "round-trip", stuck);
    },
  },
];
