import * as z from "zod";
import { exportedSessionSchema, exportedSetupSchema } from "@/domain/events/incident";
import { goalVerdicts } from "@/domain/hooks/goal";
import { hookFileSchema } from "@/domain/hooks/hook";
import { event, note } from "@/domain/kinds/kind";
import { kept, whole } from "@/domain/kinds/metadata";
import { holdersSchema } from "@/domain/sessions/holders";
import { launchSchema } from "@/domain/sessions/launch";
import { processIdentitySchema } from "@/domain/sessions/process";
import { shortId } from "@/domain/text/format";

const sessionFields = {
  project: kept,
  worktree: kept,
  repository: kept,
  branch: kept,
  clientVersion: kept,
  costUsd: kept,
  parentId: kept,
};

/** What metadata-only mode keeps of what a transcript says of its session. */
export const transcriptFields = { ...sessionFields, transcript: kept };

export const sessionKinds = {
  "session.setup": event({
    manual: "A session's scratch folder was made",
    schema: z.object({ path: z.string(), trigger: z.string(), cwd: z.string() }),
    look: { name: "Session folder", icon: "folder" },
    digest: ({ path }) => ({ label: path }),
    metadata: { path: kept, trigger: kept, cwd: kept },
  }),

  "session.nested": event({
    manual: "A hook of the session `by` started this one",
    schema: z.object({ by: z.string() }),
    look: { name: "Started by a hook", icon: "hook", prose: true },
    digest: ({ by }) => ({ label: `of session ${shortId(by)}` }),
    metadata: whole,
  }),

  "model.reply": event({
    manual: "The model answered: `text`, `model`, `tokens`",
    schema: z.object({
      text: z.string().optional(),
      model: z.string().optional(),
      /** Input, output and cache writes. Cache reads would count the whole conversation again each time. */
      tokens: z.number(),
    }),
    look: { name: "Reply", icon: "sparkle", prose: true },
    digest: ({ text, tokens }) => ({ label: text, tokens }),
    metadata: { model: kept, tokens: kept },
    routine: true,
  }),

  "note.session": note({
    schema: z.object({
      project: z.string().optional(),
      worktree: z.string().optional(),
      repository: z.string().optional(),
      branch: z.string().optional(),
      title: z.string().optional(),
      clientVersion: z.string().optional(),
      transcript: z.string().optional(),
      costUsd: z.number().optional(),
      parentId: z.string().optional(),
      taskList: z.string().nullish(),
    }),
    metadata: { ...transcriptFields, taskList: kept },
    routine: true,
  }),

  "note.process": note({ schema: processIdentitySchema, metadata: whole }),

  "note.launch": note({
    schema: launchSchema.extend({
      /** Where the session began. */
      folder: z.string(),
      home: z.string().optional(),
      /** Only in the spool: the log has them as `settings.change`. */
      files: z.array(hookFileSchema).optional(),
    }),
    metadata: whole,
  }),

  /** The client has dropped the session's `/goal`. */
  "note.goal": note({ schema: z.object({ verdict: z.enum(goalVerdicts) }), metadata: whole }),

  /** A process sent SessionEnd. */
  "note.release": note({ schema: z.object({ pid: z.number() }), metadata: whole }),

  "note.holders": note({ schema: holdersSchema, metadata: whole }),

  "note.imported-setup": note({
    schema: exportedSetupSchema,
    metadata: { launches: whole, versions: whole, goals: () => null },
  }),

  "note.imported-session": note({
    schema: exportedSessionSchema,
    metadata: {
      ...sessionFields,
      id: kept,
      activity: kept,
      startedAt: kept,
      lastEventAt: kept,
      eventCount: kept,
      tokens: kept,
      title: () => null,
    },
  }),
};
