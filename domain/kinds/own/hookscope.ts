import * as z from "zod";
import { describePrune } from "@/domain/cleanup/describe-prune";
import { pruneSchema } from "@/domain/cleanup/limits";
import { findingSchema } from "@/domain/findings/finding";
import { event, note } from "@/domain/kinds/kind";
import { kept, noFields, whole, withheld } from "@/domain/kinds/metadata";

/** What hookscope itself did, or failed to do. */
export const hookscopeKinds = {
  action: event({
    manual: "Somebody changed something through hookscope",
    schema: z.object({
      action: z.string(),
      summary: z.string(),
      path: z.string().optional(),
      loopId: z.string().optional(),
      trashId: z.string().optional(),
      findingId: z.string().optional(),
    }),
    look: { name: "Action", icon: "hand", tone: "accent", prose: true },
    digest: ({ summary }) => ({ label: summary }),
    metadata: { action: kept, path: kept, loopId: kept, trashId: kept, findingId: kept, summary: withheld },
  }),

  "detector.failed": event({
    manual: "One of hookscope's rules threw: `detector` names it, with the `message` and the `worktree`",
    schema: z.object({
      detector: z.string(),
      message: z.string(),
      worktree: z.string(),
      /** Only in data from earlier releases: the event that the rule then went without. */
      setAside: z.number().optional(),
    }),
    look: { name: "Rule failed", icon: "dot", prose: true },
    digest: ({ detector, message }) => ({
      label: `hookscope's ${detector} rule failed: ${message}`,
      failed: true,
    }),
    metadata: whole,
  }),

  "recording.gap": event({
    manual: "The spool was at its [limit](data.md#limits), and payloads were dropped `until` a later time",
    schema: z.object({ until: z.string() }),
    look: { name: "Recording gap", icon: "dot", prose: true },
    digest: ({ until }) => ({
      label: `The spool was full, so payloads were dropped until ${until}`,
      failed: true,
    }),
    metadata: whole,
  }),

  "recording.silence": event({
    manual:
      "A session went on while hookscope's hooks in `file` sent nothing. `evidence` is why that was no choice",
    schema: z.object({
      file: z.string(),
      /**
       * `launch`: its command line asks for no such thing. `ran`: its transcript names our hooks. `untried`: the
       * file has neither been judged by the client nor been seen to work.
       */
      evidence: z.enum(["launch", "ran", "untried"]),
    }),
    look: { name: "Hooks silent", icon: "dot", prose: true },
    digest: ({ file }) => ({ label: `hookscope's hooks in ${file} sent nothing`, failed: true }),
    metadata: whole,
  }),

  /** A silence that the session may have chosen, and that need not be looked into again. */
  "note.silence": note({ schema: z.object({}), metadata: noFields }),

  "retention.prune": event({
    manual:
      "[Retention](data.md#retention) took `expiredSessions`, `expiredEvents`, `shedEvents` and `droppedSessions`. It also has `freedBytes`, and `excessBytes` still over the limit",
    schema: pruneSchema,
    look: { name: "Retention", icon: "dot", prose: true },
    digest: (prune) => ({ label: describePrune(prune) }),
    metadata: whole,
  }),

  "note.imported-finding": note({ schema: findingSchema, metadata: noFields }),

  /** The file by way of which a hook told the session another's words is no longer there. */
  "note.carrier-gone": note({ schema: z.object({ path: z.string() }), metadata: whole }),
};
