import { join } from "node:path";
import * as z from "zod";
import { parseJson } from "@/domain/text/json";
import type { ClaudePaths } from "@/lib/claude/paths";
import { statOf, textOf } from "@/lib/platform/files";

/** For each settings file that has our hooks, what `uninstall` needs to put it back as it was. */
const ledgerSchema = z.record(
  z.string(),
  z.object({
    blanks: z.record(z.string(), z.string().nullable()),
    madeFolder: z.boolean(),
    /** Noted only once the hooks are in the file, so that an install under way never looks like a lost one. */
    events: z.array(z.string()).optional(),
    /** A part that came only because a switch needed it, and goes with that switch. */
    recorderForTap: z.boolean().optional(),
    tapForGuard: z.boolean().optional(),
  }),
);

export type Ledger = z.infer<typeof ledgerSchema>;

export type LedgerEntry = Ledger[string];

export const ledgerFile = ({ scripts }: ClaudePaths) => join(scripts, "installs.json");

/** A lost ledger stops nothing: our hooks can still be told by their command. */
export const readLedger = ({ claude }: { claude: ClaudePaths }): Ledger =>
  ledgerSchema.catch({}).parse(parseJson(textOf(ledgerFile(claude)) ?? "").value);

/** Files and not settings, so that a session that is running feels a switch at once. */
export const switchOf = ({ scripts }: ClaudePaths, name: "tap" | "guard") => join(scripts, `${name}.on`);

const vitalScripts = ["record.sh", "dist/hook.cjs", "dist/hookscope.cjs"];

/** The scripts that our hooks run, and that are gone or empty. */
export const missingScripts = ({ scripts }: ClaudePaths): string[] =>
  vitalScripts.map((name) => join(scripts, name)).filter((path) => !statOf(path)?.size);
