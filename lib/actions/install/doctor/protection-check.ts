import { join } from "node:path";
import { switchedOffBy } from "@/domain/hooks/hook";
import { MOD_NAME } from "@/domain/loops/mod";
import { isModFolderTaken } from "@/lib/actions/install/install-mod";
import { tapState } from "@/lib/actions/install/install-tap";
import { modFolder, modModule } from "@/lib/claude/settings/own-mod";
import { clientHas, firstClientWith } from "@/lib/claude/versions";
import { statOf, textOf } from "@/lib/platform/files";
import type { Check, Setup } from "./check";
import { tapCheck } from "./tap-check";

/** No choice of protection is a fault, so this only tells. */
export const protectionCheck: Check = {
  name: "protection",
  claim: "What keeps another session's loop out",
  needsInstall: true,
  examine: () => [],
  notes: (setup) => [`The mod ${describeMod(setup)}.`, `The loop guard ${describeGuard(setup)}.`],
};

function describeMod(setup: Setup): string {
  const why = whyNoMod(setup);
  if (why) return `is not in force: ${why}`;
  const unattended = tapState(setup).guard ? "it acts unasked" : "it does nothing";
  return `is in force, unless a Team or Enterprise account is signed in: it asks in the terminal, and under -p ${unattended}`;
}

function whyNoMod(setup: Setup): string | undefined {
  const { claude, clientVersion, files, hooks, hasSqlite } = setup;
  if (clientVersion && !clientHas(clientVersion, "mods"))
    return `it needs Claude Code ${firstClientWith("mods")} or later, and this is ${clientVersion}`;
  if (isModFolderTaken(setup)) return `${modFolder(claude)} is not hookscope's`;

  const bundle = textOf(join(claude.scripts, "dist", "mod.js"));
  if (!statOf(modModule(claude))) return "it is not installed. Run `hookscope install`";
  if (!bundle || !textOf(modModule(claude))?.endsWith(bundle))
    return "it is damaged. Run `hookscope install`";
  if (!hasSqlite) return "SQLite does not load";

  const managed = files.find(({ source }) => source === "managed");
  if (managed)
    return `Claude Code passes over a user's mods where there are managed settings (${managed.file})`;
  const mod = hooks.find(({ type, ours }) => type === "mod" && ours);
  if (!mod) return `\`enabledPlugins\` switches ${MOD_NAME}@skills-dir off, or a file of it is gone`;
  return mod.off?.reason;
}

function describeGuard(setup: Setup): string {
  if (!tapState(setup).guard) return "is off. `hookscope install --guard` turns it on";
  const [problem] = tapCheck.examine(setup);
  if (problem || !setup.hasSqlite || switchedOffBy(setup.files, "user"))
    return "is on but not in force, for a reason given above";
  return "is in force: it acts unasked on every plugin's hook that has no `args`, and the mod leaves those to it";
}
