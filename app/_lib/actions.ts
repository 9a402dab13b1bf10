"use server";

import * as z from "zod";
import { plural } from "@/domain/text/format";
import { restoreAll } from "@/lib/actions/cleanup/restore";
import { refuseIfVoid } from "@/lib/actions/install/check-install";
import { install } from "@/lib/actions/install/install";
import { reinstall } from "@/lib/actions/install/reinstall";
import { restoreTask } from "@/lib/actions/tasks/restore";
import { consoleHost } from "@/lib/runtime/console-host";
import { outcomeOf } from "./outcome";

const name = z.string().min(1);
const names = z.array(name).min(1);

export const installAction = async () =>
  outcomeOf(z.undefined(), undefined, (context) => {
    const { events, ...done } = install(context, { scope: "user" });
    refuseIfVoid(context, "user", done);
    return {
      done: true,
      message: `Installed the recorder on ${plural(events.length, "event")}. Sessions that start from now on are recorded.`,
    };
  });

export const reinstallAction = async (file: string) =>
  outcomeOf(name, file, async (context, path) => ({ done: true, message: await reinstall(context, path) }));

export const restoreAction = async (trashIds: string[]) =>
  outcomeOf(names, trashIds, async (context, ids) => {
    const { restored, refusals } = await consoleHost().leftoverList.track("Restoring", (onProgress) =>
      restoreAll(context, ids, onProgress),
    );
    const [only, other] = restored;
    const summary = only
      ? [`Restored ${plural(restored.length, "item")}${other ? "." : `: ${only.path}`}`]
      : [];
    const notes = [...refusals, ...restored.flatMap(({ remainder }) => remainder ?? [])];
    const rest =
      notes.length > 3
        ? [`${plural(notes.length - 3, "other")} stayed in the trash, in whole or in part.`]
        : [];
    return { done: refusals.length === 0, message: [...summary, ...notes.slice(0, 3), ...rest].join("\n") };
  });

export const restoreTaskAction = async (versionId: string) =>
  outcomeOf(name, versionId, async (context, id) => ({
    done: true,
    message: (await restoreTask(context, id)).summary,
  }));
