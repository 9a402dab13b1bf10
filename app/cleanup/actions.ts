"use server";

import { refresh } from "next/cache";
import * as z from "zod";
import { outcomeOf } from "@/app/_lib/outcome";
import type { Outcome } from "@/components/ui/outcome";
import { consoleHost } from "@/lib/actions/console";
import { emptyTrash } from "@/lib/actions/empty-trash";
import { reap } from "@/lib/actions/reap";
import { leftoverKinds, type Reaped } from "@/lib/events/leftover";
import { updateSettings } from "@/lib/home/settings";
import { listTrash } from "@/lib/home/trash";
import { plural } from "@/lib/text/format";
import { amountOf } from "@/lib/text/leftovers";

/** A part of the list that the page showed at `at`. Ten thousand paths would not fit in a request. */
const choiceSchema = z.object({
  at: z.number(),
  kind: z.enum(leftoverKinds).optional(),
  sessionId: z.string().nullable().optional(),
  path: z.string().optional(),
  /** The user has confirmed that this session, whose state is unknown, is over. */
  byName: z.boolean().optional(),
  purge: z.boolean().optional(),
});

export type Choice = z.infer<typeof choiceSchema>;

export const reapAction = async (choice: Choice) =>
  outcomeOf(choiceSchema, choice, async (context, { at, byName, purge, ...wanted }) => {
    const { leftovers, kept } = consoleHost().stock.shownAt(at);
    const fields = ["kind", "sessionId", "path"] as const;
    const paths = (byName ? kept.filter(({ goesByName }) => goesByName) : leftovers)
      .filter((item) => fields.every((field) => wanted[field] === undefined || wanted[field] === item[field]))
      .map(({ path }) => path);
    const session = (byName && wanted.sessionId) || undefined;
    return report(await reap(context, { paths, purge, session }));
  });

/** Without an id, all that the page showed in the trash. */
export const emptyTrashAction = async (at: number, id?: string) =>
  outcomeOf(z.object({ at: z.number(), id: z.string().optional() }), { at, id }, async (context, wanted) => {
    const { trash } = consoleHost().stock.shownAt(wanted.at);
    const shown = new Set(wanted.id ? [wanted.id] : trash.map((item) => item.id));
    const items = (await listTrash(context.home)).filter((item) => shown.has(item.id));
    return report(await emptyTrash(context, items));
  });

export const metadataOnlyAction = async (on: boolean) =>
  outcomeOf(z.boolean(), on, ({ home }, metadataOnly) => {
    updateSettings(home, () => ({ metadataOnly }));
    return {
      done: true,
      message: `From now on ${metadataOnly ? "only metadata" : "everything"} is recorded.`,
    };
  });

export async function measureAction(): Promise<void> {
  consoleHost().stock.forget("sizes");
  refresh();
}

const SKIPS_SHOWN = 3;

function report({ moved, deleted, skipped }: Reaped): Outcome {
  consoleHost().stock.forget("list");
  const left = skipped.slice(0, SKIPS_SHOWN).map(({ path, reason }) => `Left ${path}: ${reason}.`);
  if (skipped.length > SKIPS_SHOWN) left.push(`Left ${plural(skipped.length - SKIPS_SHOWN, "other")}.`);
  if (moved.length + deleted.length === 0) {
    return { done: false, message: left.join("\n") || "It is gone already." };
  }
  const summary =
    moved.length > 0
      ? `Moved ${amountOf(moved)} to the trash.`
      : `Deleted ${amountOf(deleted)}, which frees that space.`;
  return { done: true, message: [summary, ...left].join("\n"), trashIds: moved.map(({ id }) => id) };
}
