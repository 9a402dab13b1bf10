"use server";

import { refresh } from "next/cache";
import * as z from "zod";
import { outcomeOf } from "@/app/_lib/outcome";
import type { Outcome } from "@/components/actions/outcome";
import { amountOf } from "@/domain/cleanup/describe-leftovers";
import { type Leftover, leftoverKinds, type Reaped } from "@/domain/cleanup/leftover";
import { unique } from "@/domain/collections";
import { Refusal } from "@/domain/errors";
import { plural } from "@/domain/text/format";
import { emptyTrash, measureTrash } from "@/lib/actions/cleanup/empty-trash";
import type { Terms } from "@/lib/actions/cleanup/leftovers/candidate";
import { findLeftovers } from "@/lib/actions/cleanup/leftovers/find";
import { listTrashWithExpiry } from "@/lib/actions/cleanup/list-trash";
import { type ReapOptions, reap } from "@/lib/actions/cleanup/reap";
import { updateSettings } from "@/lib/home/settings";
import { consoleHost } from "@/lib/runtime/console-host";
import type { Context } from "@/lib/runtime/context";
import { awaitConsent, takeConsented } from "./pending";
import { deletionQuestion, heldBackLines, leftLines, nameOf, unknownSessionQuestion } from "./wording";

/** A part of the list that the page showed at `at`. With nothing more, it is all that needs no picking. */
const choiceSchema = z.object({
  at: z.number(),
  kind: z.enum(leftoverKinds).optional(),
  sessionId: z.string().nullable().optional(),
  path: z.string().optional(),
});

export type Choice = z.infer<typeof choiceSchema>;

const GONE = "It is gone already.";

const pathsOf = (items: readonly Leftover[]) => items.map(({ path }) => path);

function shownBy({ at, ...wanted }: Choice) {
  const { leftovers, heldBack } = consoleHost().leftoverList.shownAt(at);
  const fields = (["kind", "sessionId", "path"] as const).filter((field) => wanted[field] !== undefined);
  if (fields.length === 0) return { paths: pathsOf(leftovers), picked: false, heldBack };
  const chosen = [...leftovers, ...heldBack].filter((item) =>
    fields.every((field) => wanted[field] === item[field]),
  );
  return { paths: pathsOf(chosen), picked: true, heldBack: [] };
}

const trackedReap = (context: Context, options: ReapOptions) =>
  consoleHost().leftoverList.track(options.purge ? "Deleting" : "Reaping", (onProgress) =>
    reap(context, { ...options, onProgress }),
  );

export const reapAction = async (choice: Choice) =>
  outcomeOf(choiceSchema, choice, async (context, wanted) => {
    const { paths, picked, heldBack } = shownBy(wanted);
    const reaped = await trackedReap(context, { paths, picked });
    return report({ ...reaped, heldBack: [...heldBack, ...reaped.heldBack] });
  });

export const askToDelete = async (choice: Choice) =>
  outcomeOf(choiceSchema, choice, async (context, wanted) => {
    const { paths, picked, heldBack } = shownBy(wanted);
    const { items, notes, subject } = await prepareReap(context, paths, { picked, purge: true }, heldBack);
    return { ...deletionQuestion(items, notes), subject };
  });

/** For a session whose state is unknown. */
export const askToReapAnyway = async (at: number, sessionId: string) =>
  outcomeOf(z.tuple([z.number(), z.string()]), [at, sessionId], async (context, [shownAt, session]) => {
    const { kept } = consoleHost().leftoverList.shownAt(shownAt);
    const paths = pathsOf(kept.filter((item) => item.goesByName && item.sessionId === session));
    const { items, notes, subject } = await prepareReap(context, paths, { session, picked: true });
    return { ...unknownSessionQuestion(session, items, notes), subject };
  });

/** Judges and measures these anew, and fixes those that may go as the subject of a question. */
async function prepareReap(context: Context, paths: string[], terms: Terms, heldBack: Leftover[] = []) {
  await context.refresh();
  const shown = new Set(paths);
  const found = await findLeftovers(context, { ...terms, only: ({ path }) => shown.has(path) });
  const items = found.leftovers;
  const notes = [...leftLines(found.kept), ...heldBackLines([...heldBack, ...found.heldBack])];
  consoleHost().leftoverList.forgetSizes(paths);
  if (items.length === 0) throw new Refusal(notes.join("\n") || GONE);
  const asked = new Map(items.map(({ path, changedAt }) => [path, changedAt]));
  const subject = awaitConsent((then) => trackedReap(then, { ...terms, paths: pathsOf(items), asked }));
  return { items, notes, subject };
}

/** Without an id, about all that the page showed in the trash. */
export const askToEmptyTrash = async (at: number, id?: string) =>
  outcomeOf(z.object({ at: z.number(), id: z.string().optional() }), { at, id }, async (context, wanted) => {
    const ids = new Set(
      wanted.id
        ? [wanted.id]
        : consoleHost()
            .leftoverList.shownAt(wanted.at)
            .trash.map((item) => item.id),
    );
    const stillThere = async ({ home }: Context) =>
      (await listTrashWithExpiry(home)).filter((item) => ids.has(item.id));
    const items = await measureTrash(await stillThere(context));
    if (items.length === 0) throw new Refusal(GONE);
    const lasting = items.filter(({ expiresAt }) => expiresAt === null).length;
    const notes = lasting > 0 ? [`${plural(lasting, "item")} would otherwise be kept for a resume.`] : [];
    const subject = awaitConsent(async (then) => emptyTrash(then, await stillThere(then)));
    return { ...deletionQuestion(items, notes), subject };
  });

export const goAheadAction = async (ticket: string) =>
  outcomeOf(z.string(), ticket, async (context, id) => report(await takeConsented(id)(context)));

export const metadataOnlyAction = async (on: boolean) =>
  outcomeOf(z.boolean(), on, ({ home }, metadataOnly) => {
    updateSettings(home, () => ({ metadataOnly }));
    return {
      done: true,
      message: `From now on ${metadataOnly ? "only metadata" : "everything"} is recorded.`,
    };
  });

export async function measureAction(): Promise<void> {
  consoleHost().leftoverList.forgetSizes();
  refresh();
}

function report({ moved, deleted, heldBack, skipped }: Reaped): Outcome {
  consoleHost().leftoverList.forgetSizes(skipped.map(({ path }) => path));
  const notes = [...leftLines(skipped), ...heldBackLines(heldBack)];
  if (moved.length + deleted.length === 0) return { done: false, message: notes.join("\n") || GONE };
  const summary =
    moved.length > 0
      ? `Moved ${amountOf(moved)} to the trash.`
      : `Deleted ${amountOf(deleted)}, which frees that space.`;
  const message = [summary, `${nameOf([...moved, ...deleted])}.`, ...notes].join("\n");
  return { done: true, message, trashIds: unique(moved.map(({ id, reapId }) => reapId ?? id)) };
}
