import { isLost } from "@/components/live/connection";
import type { Action, Outcome, Refused, Restore } from "./outcome";
import { withProgress } from "./progress";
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

/** Runs a server action, and offers to restore what it has put in the trash. */
export const perform = (action: Action, restore?: Restore) =>
  report(action, ({ trashIds = [] }) =>
    restore && trashIds.length > 0 ? () => restore(trashIds) : undefined,
  );

/** The same for an action that another takes back. */
export const performReversible = (action: Action, undo: Action) => report(action, () => undo);

/** Tells how it went in a toast, which outlives whatever was pressed. */
async function report(action: Action, undoOf: (outcome: Outcome & { done: true }) => Action | undefined) {
  const outcome = await answerTo(() => withProgress(action));
  if (!outcome.done) return showRefusal(outcome);
  const undo = undoOf(outcome);
  const id = toasts.add({
    title: outcome.message,
    actionProps: undo && {
      children: "Undo",
      onClick() {
        toasts.close(id);
        void perform(undo);
      },
    },
  });
}
