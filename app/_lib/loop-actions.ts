"use server";

import * as z from "zod";
import type { Question } from "@/components/actions/outcome";
import { findLoop } from "@/db/queries/loops";
import { listNamesakes } from "@/db/queries/namesakes";
import type { Loop } from "@/domain/loops/loop";
import { projectName } from "@/domain/sessions/project-name";
import { oneLine, shortId } from "@/domain/text/format";
import { cancelLoop } from "@/lib/actions/loops/cancel";
import { isolateLoop } from "@/lib/actions/loops/isolate";
import { release } from "@/lib/actions/loops/release";
import { consoleHost } from "@/lib/runtime/console-host";
import { outcomeOf, withTitles } from "./outcome";

const id = z.string().min(1);

const nameOf = ({ prompt, folder }: Loop) =>
  `the loop ${prompt && `“${oneLine(prompt, 60)}” `}in ${projectName(folder, listNamesakes(consoleHost().db))}`;

export async function askCancelLoopAction(loopId: string): Promise<Question & { subject: string }> {
  const loop = findLoop(consoleHost().db, id.parse(loopId));
  const owner = loop.owner ? `its owner, session ${shortId(loop.owner)},` : "its owner";
  return withTitles({
    subject: loop.id,
    title: `Cancel ${nameOf(loop)}?`,
    text: `This ends it for ${owner} and lets any session that it has captured stop at the end of its turn. The state file goes to the trash, so you can undo it.`,
    verb: "End the loop",
  });
}

export const cancelLoopAction = async (loopId: string) =>
  outcomeOf(id, loopId, async (context, checked) => {
    const { loop, trashId } = await cancelLoop(context, checked);
    const message = `Cancelled ${nameOf(loop)}. Its state file is in the trash.`;
    return { done: true, message, trashIds: [trashId] };
  });

export const isolateLoopAction = async (loopId: string) =>
  outcomeOf(id, loopId, async (context, checked) => {
    const { loop, trashId } = await isolateLoop(context, checked);
    const message = `Isolated ${nameOf(loop)}. It now runs in its owner alone, session ${shortId(loop.owner ?? "")}.`;
    return { done: true, message, trashIds: [trashId] };
  });

export const releaseAction = async (sessionId: string) =>
  outcomeOf(id, sessionId, async (context, checked) => ({
    done: true,
    message: await release(context, checked),
  }));
