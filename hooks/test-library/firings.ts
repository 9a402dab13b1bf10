import { isDeepStrictEqual } from "node:util";
import { listEvents } from "@/db/queries/events";
import { isPartOfFiring } from "@/db/queries/firing";
import { unique } from "@/domain/collections";
import { type Firing as Explained, hooksToShow, titleOf } from "@/domain/hooks/firing";
import { formatFiring } from "@/domain/hooks/firing-text";
import { oneLine } from "@/domain/text/format";
import { inert } from "@/domain/text/inert";
import { explainEvent } from "@/lib/actions/hooks/explain-event";
import type { Context } from "@/lib/runtime/context";
import { isOfBackstop } from "@/lib/testing/dry-run";
import type { Firing, Session, ToolCall } from "./types";

export interface IssuedCall extends ToolCall {
  id: string;
  /** What the model was told of it. */
  result?: string;
}

interface Played {
  id: string;
  /** The last event from before a resume. */
  earlier: number;
  calls: readonly IssuedCall[];
}

export function readFirings(
  context: Context,
  { id, earlier, calls }: Played,
): Pick<Session, "firings" | "firing"> {
  const found: { explained: Explained; firing: Firing; callId: unknown }[] = [];
  const explain = (eventId: number) => explainEvent(context, eventId, isOfBackstop);
  let asked: unknown;

  for (const event of listEvents(context.db, { sessionId: id }).items) {
    if (event.id <= earlier || !isPartOfFiring(event) || isOfBackstop({ command: event.data.command }))
      continue;
    if (event.kind === "PreToolUse") asked = event.data.tool_use_id;
    const explained = explain(event.id);
    const headId = explained.recorded?.eventId ?? null;
    // A firing is listed at its own event or, where that is not recorded, at its first run.
    const isListed = found.some((one) => one.explained.hooks.some(({ run }) => run?.id === event.id));
    if (headId === null ? isListed : headId !== event.id) continue;
    // The request for a permission does not name its call.
    const callId = event.kind === "PermissionRequest" ? asked : event.data.tool_use_id;
    found.push({ explained, firing: publish(explained), callId });
  }

  return {
    firings: found.map(({ firing }) => firing),
    firing(event, of) {
      const alike = calls.filter(
        ({ name, input }) => typeof of === "object" && name === of.name && isDeepStrictEqual(input, of.input),
      );
      const match = found.find(
        ({ firing, callId }) =>
          firing.event === event &&
          (of === undefined || firing.subject === of || alike.some((call) => call.id === callId)),
      );
      if (match) return match.firing;

      const what = typeof of === "object" ? `${of.name} ${oneLine(JSON.stringify(of.input))}` : of;
      const result = alike[0]?.result;
      const lines = [
        `No ${event} fired${what ? ` for ${what}` : ""}.`,
        typeof of === "object" && alike.length === 0 && "The model never made that call.",
        result && `The call's result was: ${oneLine(result, 400)}`,
        `These fired: ${unique(found.map(({ explained }) => titleOf(explained))).join(", ")}.`,
      ];
      throw new Error(inert(lines.filter(Boolean).join("\n")));
    },
  };
}

function publish(explained: Explained): Firing {
  const { event, subject, label, stood: effects, caveats, recorded } = explained;
  // The other events of its call are in a database that goes with the world.
  const why = inert(formatFiring({ ...explained, recorded: recorded && { ...recorded, siblings: [] } }));
  return { event, subject, label, hooks: hooksToShow(explained), effects, caveats, why };
}
