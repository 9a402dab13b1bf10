import * as z from "zod";
import type { Finding } from "./finding";

/** Findings that count as dismissed for good: by kind, by the command of their hook, or by their folder. */
export const mutesSchema = z.strictObject({
  kinds: z.array(z.string()).default([]),
  hooks: z.array(z.string()).default([]),
  projects: z.array(z.string()).default([]),
});

export type Mutes = z.infer<typeof mutesSchema>;

export const muteTargets = ["kind", "hook", "project"] as const;

export const muteSchema = z.object({ by: z.enum(muteTargets), value: z.string().min(1) });

export type Mute = z.infer<typeof muteSchema>;

export const listMutes = (mutes: Mutes): Mute[] =>
  muteTargets.flatMap((by) => mutes[`${by}s`].map((value) => ({ by, value })));

export const isMutedBy = (finding: Finding, { by, value }: Mute) =>
  finding[by] === value || (by === "project" && finding.project.startsWith(`${value}/`));
