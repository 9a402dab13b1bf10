"use client";

import { AlertDialog } from "@base-ui/react/alert-dialog";
import { createContext, type ReactNode, use, useState } from "react";
import { buttonClass } from "@/components/ui/button";
import type { Question } from "./outcome";

type Ask = (question: Question, onAgree: () => void) => void;

const AskContext = createContext<Ask>(() => {
  throw new Error("A question needs a QuestionDialog above it.");
});

export const useAsk = () => use(AskContext);

/** The one dialog stands above the page, so a live update neither closes it nor changes what it is about. */
export function QuestionDialog({ children }: { children: ReactNode }) {
  const [asked, setAsked] = useState<Question & { onAgree(): void }>();
  return (
    <AskContext value={(question, onAgree) => setAsked({ ...question, onAgree })}>
      {children}
      <AlertDialog.Root open={asked !== undefined} onOpenChange={() => setAsked(undefined)}>
        {asked && (
          <AlertDialog.Portal>
            <AlertDialog.Backdrop className="fixed inset-0 z-20 bg-scrim" />
            <AlertDialog.Popup className="fixed top-1/4 left-1/2 z-20 w-md max-w-[calc(100vw-2rem)] -translate-x-1/2 rounded-xl border border-edge bg-surface p-5 shadow-2xl">
              <AlertDialog.Title className="wrap-anywhere font-semibold text-base">
                {asked.title}
              </AlertDialog.Title>
              <AlertDialog.Description className="wrap-anywhere mt-1.5 whitespace-pre-line text-muted">
                {asked.text}
              </AlertDialog.Description>
              <div className="mt-5 flex justify-end gap-2">
                <AlertDialog.Close className={buttonClass({})}>Go back</AlertDialog.Close>
                <AlertDialog.Close className={buttonClass({ variant: "danger" })} onClick={asked.onAgree}>
                  {asked.verb}
                </AlertDialog.Close>
              </div>
            </AlertDialog.Popup>
          </AlertDialog.Portal>
        )}
      </AlertDialog.Root>
    </AskContext>
  );
}
