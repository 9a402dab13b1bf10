import { InvalidArgumentError } from "commander";
import { caughtUp } from "@/cli/context";
import { type ListOptions, listCommand, sayList } from "@/cli/list";
import { type Columns, say, warn } from "@/cli/output";
import { findLeftovers } from "@/lib/actions/leftovers";
import { reap } from "@/lib/actions/reap";
import { type Leftover, type Leftovers, type Reaped, totalBytes } from "@/lib/events/leftover";
import { readSettings } from "@/lib/home/settings";
import { formatAgo, formatBytes, plural, shortId } from "@/lib/text/format";
import { Refusal } from "@/lib/text/refusal";

interface Options extends ListOptions {
  olderThan?: number;
  apply?: boolean;
  purge?: boolean;
}

export const reapCommand = listCommand("reap", "show what finished sessions left behind, or clear it away")
  .option(
    "--older-than <age>",
    "only sessions whose last event is this old, such as 90m, 24h or 7d",
    parseAge,
  )
  .option("--apply", "move the leftovers to the trash")
  .option("--purge", "with --apply, delete them for good instead")
  .action(async (options: Options) => {
    const context = await caughtUp(options);
    const { fault } = readSettings(context.home);
    if (fault) warn(`${fault} Until then, nothing is reaped automatically.`);
    const filter = { olderThanMs: options.olderThan, project: options.project };
    if (options.apply) sayReaped(await reap(context, { ...filter, purge: options.purge }), options);
    else sayPreview(await findLeftovers(context, filter), options);
  });

function parseAge(text: string): number {
  const units: Record<string, number> = { s: 1e3, m: 60e3, h: 3600e3, d: 86_400e3, w: 604_800e3 };
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([a-z])$/.exec(text === "0" ? "0s" : text) ?? [];
  if (!units[unit]) throw new InvalidArgumentError("Give a number and a unit, such as 90m, 24h or 7d.");
  return Number(amount) * units[unit];
}

export const leftoverColumns: Columns<Leftover> = {
  size: ({ bytes }) => formatBytes(bytes),
  session: ({ sessionId }) => sessionId && shortId(sessionId),
  "last event": ({ lastEventAt }) => (lastEventAt ? formatAgo(lastEventAt, new Date()) : null),
  path: ({ path }) => path,
  reason: ({ reason }) => reason,
};

export const trashColumns: Columns<Leftover & { id: string }> = {
  id: ({ id }) => shortId(id),
  ...leftoverColumns,
};

export const amountOf = (items: readonly Leftover[]) =>
  `${plural(items.length, "leftover")} (${formatBytes(totalBytes(items))})`;

const empty = "Nothing to reap.";

function sayPreview({ leftovers, kept }: Leftovers, options: Options): void {
  sayList(leftovers, options, { columns: leftoverColumns, empty });
  if (options.json) return;
  sayKept(kept);
  if (leftovers.length === 0) return;
  const effect = options.purge
    ? `delete ${amountOf(leftovers)} for good`
    : `move ${amountOf(leftovers)} to the trash`;
  say(`\nNothing has been changed. Add --apply to ${effect}.`);
}

function sayReaped({ moved, deleted, skipped }: Reaped, options: Options): void {
  if (options.purge) sayList(deleted, options, { columns: leftoverColumns, empty });
  else sayList(moved, options, { columns: trashColumns, empty });

  if (!options.json) {
    sayKept(skipped.filter(({ failed }) => !failed));
    if (deleted.length > 0) say(`\nDeleted ${amountOf(deleted)}, which frees that space.`);
    if (moved.length > 0) {
      say(`\nMoved ${amountOf(moved)} to the trash, which takes as much space.`);
      say("`hookscope restore ID` puts one back; `hookscope trash --empty` deletes them all.");
    }
  }

  const failures = skipped.filter(({ failed }) => failed);
  for (const { path, reason } of failures) warn(`${path}: ${reason}`);
  if (failures.length > 0) {
    throw new Refusal(
      `Could not reap ${plural(failures.length, "leftover")}. Mend the cause above and reap again.`,
    );
  }
}

function sayKept(kept: readonly { reason: string }[]): void {
  const counts = new Map<string, number>();
  for (const { reason } of kept) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  if (counts.size > 0) say("");
  for (const [reason, count] of counts) say(`Kept ${count}: ${reason}.`);
}
