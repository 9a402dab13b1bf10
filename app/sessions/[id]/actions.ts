"use server";

import * as z from "zod";
import { outcomeOf } from "@/app/_lib/outcome";
import { forget } from "@/lib/actions/cleanup/forget";
import { consoleHost } from "@/lib/runtime/console-host";

export const forgetAction = async (sessionId: string) =>
  outcomeOf(z.string().min(1), sessionId, async (context, id) => ({
    done: true,
    message: await forget(context, id, consoleHost().erase),
  }));
