import { Refusal } from "@/domain/errors";
import type { Mute } from "@/domain/findings/mutes";
import { findingKinds } from "@/lib/findings/catalog";
import { updateSettings } from "@/lib/home/settings";
import { spoolObservation } from "@/lib/home/spool";
import type { Context } from "@/lib/runtime/context";

/** Dismisses every finding of a kind, hook or project, past and future. Returns what it did. */
export async function mute(context: Context, { by, value }: Mute): Promise<string> {
  if (by === "kind" && !findingKinds.includes(value)) {
    throw new Refusal(`No finding has the kind "${value}". The kinds are ${findingKinds.join(", ")}.`);
  }
  return change(context, by, "mute", `Muted the ${by} ${value}.`, (muted) => [...new Set([...muted, value])]);
}

export const unmute = (context: Context, { by, value }: Mute): Promise<string> =>
  change(context, by, "unmute", `Unmuted the ${by} ${value}.`, (muted) => {
    if (muted.includes(value)) return muted.filter((other) => other !== value);
    throw new Refusal(`The ${by} ${value} is not muted. See "mute" in ${context.home.settings}.`);
  });

async function change(
  context: Context,
  by: Mute["by"],
  action: string,
  summary: string,
  edit: (muted: string[]) => string[],
): Promise<string> {
  updateSettings(context.home, ({ mute }) => ({ mute: { ...mute, [`${by}s`]: edit(mute[`${by}s`]) } }));
  spoolObservation(context.home, null, { kind: "action", data: { action, summary } });
  await context.refresh();
  return summary;
}
