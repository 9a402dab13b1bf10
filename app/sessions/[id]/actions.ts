"use server";

import * as z from "zod";
import { outcomeOf } from "@/app/_lib/outcome";
import { consoleHost } from "@/lib/actions/console";
import { forget } from "@/lib/actions/forget";

export const forgetAction = async (sessionId: string) =>
  outcomeOf(z.string().min(1), sessionId, async (context, id) => ({
    done: true,
    message: await forget(context, id, consoleHost().erase),
  }));
