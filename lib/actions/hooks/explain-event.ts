import type { Db } from "@/db/open";
import { getEvent } from "@/db/queries/events";
import {
  eventsOfCall,
  findFiring,
  type Head,
  hasSeen,
  hasUsedSkills,
  isPartOfFiring,
  startOf,
} from "@/db/queries/firing";
import { getSession } from "@/db/queries/sessions";
import { hookSetupOf } from "@/db/queries/settings";
import { Refusal } from "@/domain/errors";
import { SHED } from "@/domain/events/event";
import type { Firing } from "@/domain/hooks/firing";
import { commandOfHook } from "@/domain/hooks/hook";
import { hooksAt } from "@/domain/hooks/settings";
import { dataOf, digestOf } from "@/domain/kinds";
import { isImported } from "@/domain/sessions/session";
import { effectsOf } from "@/lib/claude/dispatch/effects";
import { hasTool } from "@/lib/claude/dispatch/events";
import { triggerOf } from "@/lib/claude/dispatch/trigger";
import { isOnlyListed, type SeenRun } from "@/lib/claude/firing/attribute";
import { considerHooks } from "@/lib/claude/firing/consider";
import { caveatsOf, doubtAbout, type Witnesses } from "@/lib/claude/firing/doubts";
import { wordingOf } from "@/lib/claude/firing/wording";
import type { Context } from "@/lib/runtime/context";

/**
 * The firing that an event is a part of: the client's own event, a hook's run, or what came of a Stop. It is as it
 * would have been without the hooks and runs that are left out.
 */
export function explainEvent(
  { db, env }: Pick<Context, "db" | "env">,
  id: number,
  isLeftOut = (_hookOrRun: object) => false,
): Firing {
  const logged = findFiring(db, id);
  if (!logged) throw new Refusal(`There is no event ${id}. \`hookscope events\` lists them.`);
  const { event, asked, trigger: head, answers } = logged;
  const known = getSession(db, asked.sessionId ?? "");
  if (!known || !isPartOfFiring(asked))
    throw new Refusal(
      `Event ${id} is a ${asked.kind}, which sets off no hook. Name a prompt, a tool call, a Stop or a hook's run.`,
    );

  const { session, versions } = hookSetupOf(db, known);
  const abroad = isImported(session.worktree);
  const call = eventsOfCall(db, asked);
  const runs = runsOf(db, event, answers).filter(({ data }) => !isLeftOut(data));
  const payload = dataAt(db, head ?? call[0]);
  const { project } = session;
  const setting = {
    project: project ?? undefined,
    home: abroad ? versions.find(({ home }) => home)?.home : env.HOME,
    clientVersion: session.clientVersion ?? undefined,
  };
  const trigger = triggerOf(event, SHED in payload ? { ...payload, tool_input: null } : payload, setting);
  // Where the event was not recorded, or only rebuilt from a transcript, its runs may know more.
  if (hasTool(event)) trigger.tool ??= runs.find(({ data }) => data.tool)?.data.tool;
  else trigger.subject ??= runs.find(({ data }) => data.subject)?.data.subject;

  const at = head?.at ?? new Date(startOf(asked));
  const definitions = hooksAt(versions, session, at).filter((hook) => !isLeftOut(hook));
  const witnesses: Witnesses = {
    ...{ event, at, session, versions, definitions, payload },
    hasPayload: head !== undefined && hasSeen(head, "payload"),
    hasRuns: runs.length > 0,
    hasTap: answers.some((answer) => hasSeen(answer, "tap")),
    hasSummary: runs.some(isOnlyListed),
    wasOverridden: answers.some(({ kind }) => kind === "stop.override"),
  };
  const { hasPayload } = witnesses;
  const subject = trigger.tool ?? trigger.subject ?? null;
  const { label } = digestOf(event, payload);
  const siblings = call.flatMap(({ id, kind }) => (kind === event ? [] : { eventId: id, event: kind }));
  return {
    ...{ event, subject, label: label === subject ? "" : label, project },
    recorded: { sessionId: session.id, eventId: head?.id ?? null, siblings },
    ...considerHooks(trigger, definitions, {
      runs,
      hasPayload,
      // An agent can have skills from its start, and only the recorder sees a slash command expand.
      hasUsedNoSkill: () =>
        hasPayload &&
        !payload.agent_type &&
        definitions.some((one) => one.ours && one.inEffect && one.event === "UserPromptExpansion") &&
        !hasUsedSkills(db, session.id, at),
      // Another machine's paths name no script here.
      wordingOf: (hook) => (abroad ? commandOfHook(hook) : wordingOf(hook, setting)),
      doubt: (hook) => doubtAbout(hook, witnesses),
    }),
    caveats: caveatsOf(witnesses),
  };
}

const dataAt = (db: Db, head: Head | undefined) => (head && getEvent(db, head.id)?.data) ?? {};

function runsOf(db: Db, event: string, answers: readonly Head[]): SeenRun[] {
  const ofKind = (wanted: string) => answers.filter(({ kind }) => kind === wanted);
  const first = Math.min(...answers.filter((head) => hasSeen(head, "tap")).map(startOf));
  const runs = ofKind("hook.run").map((head) => ({
    id: head.id,
    startMs: hasSeen(head, "tap") ? startOf(head) - first : null,
    durationMs: head.durationMs,
    data: dataOf("hook.run", dataAt(db, head)),
  }));
  const effects = runs.flatMap(({ data }) => effectsOf(data));
  if (effects.some(({ kind }) => kind === "blocked" || kind === "context")) return runs;

  // Of a hook that blocked a Stop, an old client leaves only the reason.
  for (const head of ofKind("stop.block")) {
    const { command, reason } = dataOf("stop.block", dataAt(db, head));
    const block = { event, command, outcome: "blocked", exitCode: 2, stderr: reason } as const;
    const listed = runs.find(({ data }) => command !== undefined && data.command === command);
    if (listed) listed.data = { ...listed.data, ...block };
    else runs.push({ id: head.id, startMs: null, durationMs: null, data: block });
  }
  return runs;
}
