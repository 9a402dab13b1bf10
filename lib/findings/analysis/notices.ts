import type { Finding } from "@/domain/findings/finding";
import type { History } from "@/domain/findings/history";
import type { HookRun } from "@/domain/hooks/run";
import type { Session } from "@/domain/sessions/session";
import { isGuardedEvent } from "@/lib/claude/dispatch/events";

/** The notice of a finding about runs, if one of those that `counts` was a guard's, in this session. */
export const failingGuardNotice =
  (counts: (run: HookRun) => boolean = () => true) =>
  ({ status, evidence, summary }: Finding, session: Session, history: History): string | undefined => {
    const wasGuardHere = (id: number) => {
      const run = history.event("hook.run", id);
      if (run?.sessionId !== session.id) return false;
      return isGuardedEvent(run.data.event) && run.data.via !== "async" && counts(run.data);
    };
    return status === "open" && evidence.some(wasGuardHere)
      ? `a safety hook of this session is failing. ${summary}`
      : undefined;
  };
