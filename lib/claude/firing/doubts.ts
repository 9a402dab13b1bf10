import type { HookDefinition } from "@/domain/hooks/hook";
import type { SettingsVersion } from "@/domain/hooks/settings";
import { launchOf } from "@/domain/sessions/launch";
import type { Session } from "@/domain/sessions/session";
import { isImported } from "@/domain/sessions/session";
import { formatList } from "@/domain/text/format";
import { clientHas, NEWEST_CLIENT } from "@/lib/claude/versions";

/** What was there to see a firing. */
export interface Witnesses {
  event: string;
  at: Date;
  session: Session;
  versions: readonly SettingsVersion[];
  definitions: readonly HookDefinition[];
  payload: Record<string, unknown>;
  /** hookscope's recorder reported the event. Otherwise it is known from the transcript alone. */
  hasPayload: boolean;
  hasRuns: boolean;
  hasTap: boolean;
  /** The transcript lists all the hooks that ran, as it does for a Stop. */
  hasSummary: boolean;
  /** The client ended the turn in spite of a block. */
  wasOverridden: boolean;
}

/** Its file was last written after the event, and not read before. One given at launch was there from the start. */
function mayBeNewer(hook: HookDefinition, { versions, at }: Witnesses): boolean {
  const first = versions.find(({ file }) => file === hook.file);
  return first !== undefined && !first.given && first.event.at > at;
}

/** Why a hook that matches, and left no trace, cannot be taken to have run. */
export function doubtAbout(hook: HookDefinition, witnesses: Witnesses): string | undefined {
  const { event, definitions, payload, hasPayload, hasRuns, hasTap, hasSummary } = witnesses;
  if (mayBeNewer(hook, witnesses))
    return "But its file was changed after this event, so the hook may not have been there yet.";
  if (hook.ours) return "But it recorded nothing.";
  const isCommand = hook.type === "command" && !hook.async;
  if (isCommand && hasSummary) return "But Claude Code's list of the hooks that it ran does not have it.";
  if (isCommand && hasTap && !hook.args) return "But the tap saw other hooks run, and no end of this one.";
  if (hasPayload || hasRuns) return undefined;

  if (
    definitions.some((one) => one.ours && one.inEffect && one.event === event && !mayBeNewer(one, witnesses))
  )
    return "But hookscope's recorder did not run either, so Claude Code may have run no hook here.";
  // A transcript has the same row for a call that was refused, which sets off no such hook.
  if (event === "PostToolUseFailure" && !String(payload.error).startsWith("Exit code"))
    return "But the transcript does not say whether the tool ran and failed, or never ran.";
}

/** A mod runs inside the client, and chooses its events in code. */
export function caveatsOfMods(definitions: readonly HookDefinition[]): string[] {
  const mods = definitions.flatMap(({ type, inEffect, ours, name }) =>
    type === "mod" && inEffect && !ours ? name : [],
  );
  return mods.length > 0 ? [`A mod can act on any event and leave no trace: ${formatList(mods)}.`] : [];
}

/** What could not be checked of the firing as a whole. */
export function caveatsOf({
  session,
  at,
  versions,
  definitions,
  hasTap,
  wasOverridden,
}: Witnesses): string[] {
  const { worktree, clientVersion } = session;
  const lacksSettings = isImported(worktree) && versions.length === 0;
  return [
    wasOverridden && "Claude Code ended the turn in spite of the block.",
    lacksSettings &&
      "The session is from another machine, whose settings are not known: only runs that were seen are listed.",
    !lacksSettings &&
      !launchOf(session, at) &&
      "How the session was started is not known, so hooks from --plugin-dir or --settings show only if they were seen to run.",
    !hasTap &&
      !clientHas(clientVersion ?? NEWEST_CLIENT, "hook-rows") &&
      `Claude Code ${clientVersion} may leave no trace of a hook that does not block.`,
    ...caveatsOfMods(definitions),
  ].filter((caveat) => caveat !== false);
}
