import { InvalidArgumentError, Option } from "commander";
import { caughtUp } from "@/cli/context";
import { leftoverColumns, sayDeleted, sweepTrash, throwFailures, trashColumns } from "@/cli/leftovers";
import { type ListOptions, listCommand, sayList } from "@/cli/list";
import { titled } from "@/cli/names";
import { say, warn } from "@/cli/output";
import { progressLine } from "@/cli/progress";
import { amountOf, groupsOf } from "@/domain/cleanup/describe-leftovers";
import {
  type Leftover,
  type Leftovers,
  largestFirst,
  type ReapableKind,
  type Reaped,
  reapableKinds,
} from "@/domain/cleanup/leftover";
import { groupBy, unique } from "@/domain/collections";
import { Refusal } from "@/domain/errors";
import { formatBytes, plural, shortId } from "@/domain/text/format";
import { findLeftovers, type LeftoverFilter, pickSession } from "@/lib/actions/cleanup/leftovers/find";
import { statusPhrases } from "@/lib/actions/cleanup/leftovers/judge";
import { reap } from "@/lib/actions/cleanup/reap";
import { readSettings } from "@/lib/home/settings";

interface Options extends ListOptions {
  olderThan?: number;
  session?: string;
  kind?: ReapableKind[];
  apply?: boolean;
  purge?: boolean;
}

export const reapCommand = listCommand("reap", "show what finished sessions left behind, or clear it away")
  .option(
    "--older-than <age>",
    "only sessions whose last event is this old, such as 90m, 24h or 7d",
    parseAge,
  )
  .option("--session <id>", "only this session, even its open tasks, and even if its state is unknown")
  .addOption(
    new Option("--kind <kind...>", "only these kinds, even what a resume would miss").choices(reapableKinds),
  )
  .option("--apply", "move the leftovers to the trash")
  .option("--purge", "with --apply, delete them for good instead")
  .action(async (options: Options) => {
    const context = await caughtUp(options);
    const { fault } = readSettings(context.home);
    if (fault) warn(`${fault} Until then, nothing is reaped automatically.`);
    const session = options.session === undefined ? undefined : await pickSession(context, options.session);
    await sweepTrash(context);

    const show = progressLine();
    const filter: LeftoverFilter = {
      olderThanMs: options.olderThan,
      project: options.project,
      kinds: options.kind,
      session,
      picked: session !== undefined || options.kind !== undefined,
      purge: options.purge,
      onProgress: ({ done, total }) =>
        show(`${options.apply ? "Reaping" : "Sizing"}: ${done} of ${plural(total, "item")}`, done === total),
    };
    if (!options.apply) return sayPreview(await findLeftovers(context, filter), options);

    const reaped = await reap(context, filter);
    if (session && reaped.skipped.some(({ reason }) => reason === statusPhrases.live)) {
      throw new Refusal(`Session ${shortId(session)} is live, so its files stay. End it, then reap again.`);
    }
    sayReaped(reaped, options);
  });

function parseAge(text: string): number {
  const units: Record<string, number> = { s: 1e3, m: 60e3, h: 3600e3, d: 86_400e3, w: 604_800e3 };
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([a-z])$/.exec(text === "0" ? "0s" : text) ?? [];
  if (!units[unit]) throw new InvalidArgumentError("Give a number and a unit, such as 90m, 24h or 7d.");
  return Number(amount) * units[unit];
}

const empty = "Nothing to reap.";

/** A session's leftovers stand together, the largest session first. */
const bySession = (items: Leftover[]) =>
  groupsOf(items.toSorted(largestFirst), ({ sessionId }) => sessionId).flatMap((group) => group.items);

function sayPreview({ leftovers, heldBack, kept }: Leftovers, options: Options): void {
  sayList(options.json ? leftovers : bySession(leftovers), options, { columns: leftoverColumns, empty });
  sayHeldBack(heldBack, options);
  if (options.json) return;

  const kinds = groupsOf(leftovers, ({ kind }) => kind).map(
    ({ key, bytes }) => `${key} ${formatBytes(bytes)}`,
  );
  if (kinds.length > 1) say(`\nBy kind: ${kinds.join(", ")}.`);
  sayKept(kept);
  const unknown = kept.filter(({ goesByName }) => goesByName);
  for (const { key, items } of groupsOf(unknown, ({ sessionId }) => shortId(sessionId ?? ""))) {
    say(
      `If you know that ${titled(key)} is over, \`hookscope reap --session ${key}\` takes its ${amountOf(items)}.`,
    );
  }
  if (leftovers.length === 0) return;
  const effect = options.purge
    ? `delete ${amountOf(leftovers)} for good`
    : `move ${amountOf(leftovers)} to the trash`;
  say(`\nNothing has been reaped. Add --apply to ${effect}.`);
}

function sayReaped({ moved, deleted, heldBack, skipped }: Reaped, options: Options): void {
  if (options.purge) sayList(deleted.sort(largestFirst), options, { columns: leftoverColumns, empty });
  else sayList(moved.sort(largestFirst), options, { columns: trashColumns, empty });
  sayHeldBack(heldBack, options);

  if (!options.json) {
    sayKept(skipped.filter(({ failed }) => !failed));
    sayDeleted(deleted);
    const reapId = moved[0]?.reapId;
    if (reapId) {
      say(`\nMoved ${amountOf(moved)} to the trash, where it takes as much space until it is deleted.`);
      say(
        `\`hookscope restore ${shortId(reapId)}\` puts it all back; \`hookscope trash --empty\` deletes it.`,
      );
    }
  }
  throwFailures(skipped, "reap");
}

const HELD_BACK_SHOWN = 10;

function sayHeldBack(heldBack: readonly Leftover[], { json }: Options): void {
  if (heldBack.length === 0) return;
  const lines = heldBack.slice(0, HELD_BACK_SHOWN).map(({ path, warning }) => `  ${path}: ${warning}.`);
  if (heldBack.length > HELD_BACK_SHOWN)
    lines.push(`  and ${plural(heldBack.length - HELD_BACK_SHOWN, "other")}.`);
  const [only, other] = unique(heldBack.map(({ sessionId }) => sessionId));
  const session = only && other === undefined ? shortId(only) : "ID";
  const kinds = unique(heldBack.map(({ kind }) => kind)).join(" ");
  const advice = `To reap what a resume would miss, pick it with \`--session ${session}\` or \`--kind ${kinds}\`.`;
  (json ? warn : say)([`\nHeld back ${amountOf(heldBack)}:`, ...lines, advice].join("\n"));
}

function sayKept(kept: readonly { reason: string }[]): void {
  if (kept.length > 0) say("");
  for (const [reason, { length }] of groupBy(kept, (item) => item.reason))
    say(`Kept ${length}: ${titled(reason)}.`);
}
