import * as z from "zod";
import { tracesSchema } from "@/domain/findings/origin";
import { nameOfRun } from "@/domain/hooks/firing";
import { hookRunSchema, hookScriptSchema, isFaulty, verdictOf } from "@/domain/hooks/run";
import { settingsChangeSchema } from "@/domain/hooks/settings";
import { event, note } from "@/domain/kinds/kind";
import { fields, kept, noFields, replacedBy, whole, withheld } from "@/domain/kinds/metadata";
import { textsOf } from "@/domain/kinds/search-text";

/** A parser's complaint may quote the text. */
const someFault = replacedBy("a fault");

export const hookKinds = {
  "hook.run": event({
    manual:
      "Another hook finished: `command`, `event`, and where known `outcome`, `exitCode`, `durationMs`, `stdout`, `stderr`, `tool`, `timeoutMs`, `via`, `dropped`, `context`, `contextChars`, `contextCut`, `message`, `permission`, `halted`, and [what the tap adds](tap.md#what-it-records)",
    schema: hookRunSchema,
    look: { name: "Hook", icon: "hook" },
    digest(run) {
      const { event, outcome, durationMs, toolUseId } = run;
      const denied = event === "PreToolUse" && outcome === "blocked";
      const label = denied ? `Denied by ${nameOfRun(run)}` : `${event}: ${nameOfRun(run)}`;
      return { label, failed: isFaulty(verdictOf(run)), durationMs, toolUseId };
    },
    metadata: {
      command: kept,
      event: kept,
      outcome: kept,
      exitCode: kept,
      durationMs: kept,
      guardMs: kept,
      timeoutMs: kept,
      via: kept,
      tool: kept,
      subject: kept,
      toolUseId: kept,
      context: withheld,
      message: withheld,
      contextChars: kept,
      contextHash: kept,
      contextCut: kept,
      rewriteHash: kept,
      permission: kept,
      halted: kept,
      wentAsync: kept,
      plugin: kept,
      pluginRoot: kept,
      cwd: kept,
      dropped: fields({
        cause: kept,
        decision: kept,
        line: kept,
        column: kept,
        field: kept,
        reason: someFault,
      }),
      // That it said something is kept, or a finding would tell of a hook that "said nothing".
      stderr: (text) => text && withheld(text),
      stateBefore: whole,
      stateAfter: whole,
    },
    // Its input is another event, which would be found again for each hook that was given it.
    searchText: ({ input, env, contextHash, rewriteHash, ...run }) => textsOf(run),
    routine: true,
    // The tap records a hook's input.
    toolContent: true,
  }),

  "stop.block": event({
    manual: "A hook kept a session from stopping: `reason`, and `command` where the client names it",
    schema: z.object({
      /** What the hook told the session to do instead of stopping. */
      reason: z.string(),
      command: z.string().optional(),
      cwd: z.string().optional(),
    }),
    look: { name: "Stop blocked", icon: "block", tone: "loop", prose: true },
    digest: ({ reason }) => ({ label: reason }),
    // The command is read from the front of the reason, and so may be a part of that.
    metadata: { cwd: kept, reason: withheld },
  }),

  "stop.override": event({
    manual: "The client ended a turn although a hook had blocked it, with its `message`",
    schema: z.object({ message: z.string() }),
    look: { name: "Block overridden", icon: "block", tone: "danger", prose: true },
    digest: ({ message }) => ({ label: message }),
    metadata: { message: withheld },
  }),

  "json.rejected": event({
    manual:
      "Malformed or misshapen JSON: `what`, `text`, `place`, `reason`, `line`, `column`; a task adds `field`, `list`",
    schema: z.object({
      what: z.enum(["payload", "hook output", "task", "event data"]),
      text: z.string(),
      /** A file, or the hook event whose input or output it was. */
      place: z.string(),
      reason: z.string(),
      line: z.number().optional(),
      column: z.number().optional(),
      field: z.string().optional(),
      /** The task list that the file is in. */
      list: z.string().optional(),
    }),
    look: { name: "JSON rejected", icon: "json", tone: "danger", prose: true },
    digest: ({ what, reason }) => ({ label: `${what}: ${reason}`, failed: true }),
    metadata: {
      what: kept,
      place: kept,
      line: kept,
      column: kept,
      list: kept,
      text: withheld,
      reason: someFault,
    },
  }),

  "settings.change": event({
    manual:
      "What a settings file or plugin says about hooks changed: `file`, `source`, `hooks`, `faults`. It has no session",
    schema: settingsChangeSchema,
    look: { name: "Settings", icon: "json" },
    digest: ({ file, faults }) => ({ label: file, failed: faults.length > 0 }),
    metadata: whole,
  }),

  /** A hook ended the turn with `continue: false`, which beats any block of that Stop. */
  "note.halt": note({ schema: z.object({}), metadata: noFields }),

  /** The files that had to do with something that a hook said to the session. */
  "note.traces": note({ schema: tracesSchema, metadata: { saying: withheld, files: () => [], live: whole } }),

  "note.hook-script": note({ schema: hookScriptSchema, metadata: whole }),
};
