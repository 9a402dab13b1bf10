import { listSessions } from "@/db/queries/sessions";
import { Refusal } from "@/domain/errors";
import type { Firing } from "@/domain/hooks/firing";
import { digestOf } from "@/domain/kinds";
import { respelt } from "@/lib/claude/dispatch/dead-matcher";
import { hasTool, traitsOf } from "@/lib/claude/dispatch/events";
import { knownTools } from "@/lib/claude/dispatch/tools";
import { triggerOf } from "@/lib/claude/dispatch/trigger";
import { considerHooks } from "@/lib/claude/firing/consider";
import { caveatsOfMods } from "@/lib/claude/firing/doubts";
import { inventoryHooks } from "@/lib/claude/settings/inventory";
import { acceptedEvents, NEWEST_CLIENT } from "@/lib/claude/versions";
import { redact } from "@/lib/ingest/redact";
import type { Context } from "@/lib/runtime/context";

export interface ImaginedEvent {
  event: string;
  /** For an event that has no tool, whatever else its matchers see, such as `startup`. */
  tool?: string;
  /** The tool's input or, for an event that has no tool, fields of its payload. */
  input?: Record<string, unknown>;
  /** The folder in which the session would begin. */
  project: string;
  pluginDirs?: readonly string[];
}

/** Which hooks an event would set off, by the files as they are now. It runs nothing. */
export function explainImagined(
  { db, claude, env }: Pick<Context, "db" | "claude" | "env">,
  { event, tool, input, project, pluginDirs }: ImaginedEvent,
): Firing {
  refuseUnknown(event);
  const field = traitsOf(event)?.subject;
  const payload = {
    cwd: project,
    ...(hasTool(event) ? { tool_input: input } : input),
    ...(field && tool && { [field]: tool }),
  };
  const clientVersion = listSessions(db, { project, limit: 1 }).items[0]?.clientVersion ?? undefined;
  const trigger = triggerOf(event, payload, { project, home: env.HOME, clientVersion });
  const { hooks } = inventoryHooks(claude, project, { pluginDirs, clientVersion });
  const subject = trigger.tool ?? trigger.subject ?? null;
  const caveats = [...caveatsOfTool(event, tool), ...caveatsOfMods(hooks)];
  const { label } = digestOf(event, payload);
  return {
    ...{ event, subject, label: label === subject ? "" : label, project, recorded: null, caveats },
    ...redact(considerHooks(trigger, hooks)),
  };
}

function caveatsOfTool(event: string, tool: string | undefined): string[] {
  if (!tool) return [];
  const { subject, values } = traitsOf(event) ?? {};
  if (!subject) return [`${event} has no tool, so ${tool} plays no part.`];
  const spelt = respelt(tool, hasTool(event) ? knownTools : (values ?? []));
  return spelt && spelt !== tool ? [`Claude Code never sends "${tool}": it spells that ${spelt}.`] : [];
}

function refuseUnknown(event: string): void {
  const events = acceptedEvents(NEWEST_CLIENT);
  if (events.includes(event)) return;
  const meant = events.find((known) => known.toLowerCase() === event.toLowerCase().replace(/[^a-z]/g, ""));
  const hint = meant ? `Did you mean ${meant}?` : `Its events are ${events.toSorted().join(", ")}.`;
  throw new Refusal(`Claude Code has no hook event "${event}". ${hint}`);
}
