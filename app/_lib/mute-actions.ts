"use server";

import * as z from "zod";
import { type Mute, muteSchema } from "@/domain/findings/mutes";
import { dismiss, reopen } from "@/lib/actions/findings/dismiss";
import { mute, unmute } from "@/lib/actions/findings/mute";
import type { Context } from "@/lib/runtime/context";
import { outcomeOf } from "./outcome";

const told =
  <Input>(act: (context: Context, input: Input) => Promise<string>) =>
  async (context: Context, input: Input) => ({ done: true as const, message: await act(context, input) });

export const dismissAction = async (id: string) => outcomeOf(z.string(), id, told(dismiss));
export const reopenAction = async (id: string) => outcomeOf(z.string(), id, told(reopen));
export const muteAction = async (target: Mute) => outcomeOf(muteSchema, target, told(mute));
export const unmuteAction = async (target: Mute) => outcomeOf(muteSchema, target, told(unmute));
