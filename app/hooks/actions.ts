"use server";

import * as z from "zod";
import { outcomeOf } from "@/app/_lib/outcome";
import { listProjects } from "@/db/queries/inbox";
import { Refusal } from "@/domain/errors";
import { type Flip, type FlipPreview, flipSchema } from "@/domain/hooks/switches";
import { isImported } from "@/domain/sessions/session";
import { formatList } from "@/domain/text/format";
import { flipSwitch, previewFlip } from "@/lib/actions/install/flip-switch";
import { editedFiles } from "@/lib/actions/install/install";
import { uninstall } from "@/lib/actions/install/uninstall";
import { consoleHost } from "@/lib/runtime/console-host";

/** A request can name any folder, and settings are written only in one that has had a session. */
const knownProject = z
  .string()
  .refine(
    (project) => !isImported(project) && listProjects(consoleHost().db).some(({ path }) => path === project),
  )
  .nullable();

const knownFlip = flipSchema.extend({ project: knownProject });
const uninstallSchema = z.object({ project: knownProject, files: z.array(z.string()) });

export async function previewFlipAction(flip: Flip): Promise<FlipPreview> {
  const { data } = knownFlip.safeParse(flip);
  return data
    ? previewFlip(consoleHost(), data)
    : { refusal: "The request is malformed. Reload this page.", ways: [] };
}

export const flipAction = async (flip: Flip) =>
  outcomeOf(knownFlip, flip, (context, checked) => ({ done: true, message: flipSwitch(context, checked) }));

/** `files` are those that the question named. */
export const uninstallAction = async (project: string | null, files: string[]) =>
  outcomeOf(uninstallSchema, { project, files }, async (context, asked) => {
    const project = asked.project ?? context.claude.config;
    if (editedFiles(context, [project]).some((file) => !asked.files.includes(file))) {
      throw new Refusal(
        "hookscope has since been installed in another file, so nothing was changed. Try again.",
      );
    }
    const { files, loss = "" } = await uninstall(context, { project });
    const from = files.length > 0 ? formatList(files) : "every settings file";
    return { done: true, message: `hookscope's hooks are gone from ${from}. ${loss}`.trim() };
  });
