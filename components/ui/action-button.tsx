"use client";

import { AlertDialog } from "@base-ui/react/alert-dialog";
import { type ReactNode, useTransition } from "react";
import { Button, type ButtonLook, buttonClass } from "./button";
import type { Action, Outcome, Restore } from "./outcome";
import { toasts } from "./toasts";

interface ActionButtonProps extends ButtonLook {
  action: Action;
  undo?: Restore;
  /** Asks first. `verb` labels the button that goes ahead. */
  confirm?: { title: string; text: string; verb: string };
  /** Tells apart, for a screen reader, buttons that read the same. */
  label?: string;
  children: ReactNode;
}

export const unanswered: Outcome = {
  done: false,
  message: "The console did not answer. Check that `hookscope` is still running, then reload this page.",
};

export async function perform(action: Action, undo?: Restore) {
  const outcome = await action().catch(() => unanswered);
  if (!outcome.done) {
    toasts.add({ title: outcome.message, type: "refused", timeout: 0 });
    return;
  }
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

/** Runs a server action and tells how it went in a toast, which outlives the button. */
export function ActionButton({ action, undo, confirm, label, children, ...look }: ActionButtonProps) {
  const [pending, startTransition] = useTransition();
  const run = () => startTransition(() => perform(action, undo));
  const button = { "aria-label": label, disabled: pending, children };

  if (!confirm) return <Button {...look} {...button} onClick={run} />;
  return (
    <AlertDialog.Root>
      <AlertDialog.Trigger className={buttonClass(look)} {...button} />
      <AlertDialog.Portal>
        <AlertDialog.Backdrop className="fixed inset-0 z-20 bg-scrim" />
        <AlertDialog.Popup className="fixed top-1/4 left-1/2 z-20 w-md -translate-x-1/2 rounded-xl border border-edge bg-surface p-5 shadow-2xl">
          <AlertDialog.Title className="font-semibold text-base">{confirm.title}</AlertDialog.Title>
          <AlertDialog.Description className="wrap-anywhere mt-1.5 text-muted">
            {confirm.text}
          </AlertDialog.Description>
          <div className="mt-5 flex justify-end gap-2">
            <AlertDialog.Close className={buttonClass({})}>Go back</AlertDialog.Close>
            <AlertDialog.Close className={buttonClass({ variant: "danger" })} onClick={run}>
              {confirm.verb}
            </AlertDialog.Close>
          </div>
        </AlertDialog.Popup>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
