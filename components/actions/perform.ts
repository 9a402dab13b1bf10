import { isLost } from "@/components/live/connection";
import type { Action, Refused, Restore } from "./outcome";
import { toasts } from "./toasts";

const unanswered: Refused = {
  done: false,
  message: "The console did not answer. Check that `hookscope` is still running, then try again.",
};

/** Nothing is sent to a console that is gone: Next would queue it behind a waiting link, and act long after the press. */
export const answerTo = async <Answer>(request: () => Promise<Answer>): Promise<Answer | Refused> =>
  isLost() ? unanswered : request().catch(() => unanswered);

export function showRefusal({ message }: Refused): void {
  toasts.add({ title: message, type: "refused", timeout: 0 });
}

/** Runs a server action and tells how it went in a toast, which outlives whatever was pressed. */
export async function perform(action: Action, undo?: Restore) {
  const outcome = await answerTo(action);
  if (!outcome.done) return showRefusal(outcome);
  const { message, trashIds = [] } = outcome;
  const id = toasts.add({
    title: message,
    actionProps:
      undo && trashIds.length > 0
        ? {
            children: "Undo",
            onClick() {
              toasts.close(id);
              void perform(() => undo(trashIds));
            },
          }
        : undefined,
  });
}
