import * as z from "zod";
import { event, note } from "@/domain/kinds/kind";
import { kept, withheld } from "@/domain/kinds/metadata";
import { preventionSchema } from "@/domain/loops/guard";
import { loopStateSchema } from "@/domain/loops/loop";
import { shortId } from "@/domain/text/format";

const loopState = {
  loopId: kept,
  path: kept,
  folder: kept,
  worktree: kept,
  plugin: kept,
  declaredOwner: kept,
  active: kept,
  iteration: kept,
  maxIterations: kept,
  prompt: withheld,
  cue: withheld,
  completionPromise: withheld,
  damage: withheld,
};

export const loopKinds = {
  "loop.start": event({
    manual: "A loop's state file appeared",
    schema: loopStateSchema,
    look: { name: "Loop start", icon: "loop", tone: "loop", prose: true },
    digest: ({ prompt }) => ({ label: prompt }),
    metadata: loopState,
  }),

  "loop.end": event({
    manual: "A loop's state file went, with the `reason`",
    schema: z.object({
      loopId: z.string(),
      path: z.string(),
      reason: z.enum(["limit", "promise", "cancelled", "isolated", "reaped", "replaced", "removed"]),
      iteration: z.number().nullable(),
    }),
    look: { name: "Loop end", icon: "loop", tone: "loop", prose: true },
    digest: ({ reason }) => ({ label: reason }),
    metadata: { loopId: kept, path: kept, reason: kept, iteration: kept },
  }),

  "hijack.prevented": event({
    manual:
      "[The loop guard](loops.md#the-loop-guard) or the mod kept a Stop hook from holding a bystander: `owner`, `plugin`, `stateFile`, `prompt`, `command`, and where they apply `by` (`mod`), `hookRan`, `statePutBack`, [`lapse`](findings.md#hook-skipped), `alsoWithheld`",
    schema: preventionSchema,
    look: { name: "Hijack prevented", icon: "shield", tone: "good", prose: true },
    digest({ plugin, hookRan, owner }) {
      const fate = hookRan ? "was kept from holding this session" : "was not run";
      return { label: `${plugin}'s Stop hook ${fate}: the loop is session ${shortId(owner)}'s` };
    },
    metadata: {
      owner: kept,
      plugin: kept,
      stateFile: kept,
      command: kept,
      by: kept,
      hookRan: kept,
      statePutBack: kept,
      lapse: kept,
      prompt: withheld,
      alsoWithheld: withheld,
    },
  }),

  "loop.joined": event({
    manual:
      "Asked by [the mod](loops.md#the-question-in-the-terminal), the user had this session join another's loop: `owner`, `plugin`, `stateFile`, `prompt`",
    schema: preventionSchema.pick({ owner: true, plugin: true, stateFile: true, prompt: true }),
    look: { name: "Loop joined", icon: "loop", tone: "loop", prose: true },
    digest: ({ owner }) => ({ label: `The user chose to work on the loop of session ${shortId(owner)}` }),
    metadata: { owner: kept, plugin: kept, stateFile: kept, prompt: withheld },
  }),

  /** A state file has changed. */
  "note.loop": note({ schema: loopStateSchema, metadata: loopState }),
};
