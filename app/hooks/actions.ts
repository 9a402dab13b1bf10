"use server";

import { outcomeOf } from "@/app/_lib/outcome";
import { listProjects } from "@/db/queries/attention";
import { consoleHost } from "@/lib/actions/console";
import { flipSwitch, previewFlip } from "@/lib/actions/switches";
import { isImported } from "@/lib/events/session";
import { type Flip, type FlipPreview, flipSchema } from "@/lib/events/switches";

/** A request can name any folder, and settings are written only in one that has had a session. */
const knownFlip = flipSchema.refine(
  ({ project }) =>
    project === null ||
    (!isImported(project) && listProjects(consoleHost().db).some(({ path }) => path === project)),
);

export async function previewFlipAction(flip: Flip): Promise<FlipPreview> {
  const { data } = knownFlip.safeParse(flip);
  return data
    ? previewFlip(consoleHost(), data)
    : { refusal: "The request is malformed. Reload this page.", ways: [] };
}

export const flipAction = async (flip: Flip) =>
  outcomeOf(knownFlip, flip, (context, checked) => ({ done: true, message: flipSwitch(context, checked) }));
