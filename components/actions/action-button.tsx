"use client";

import { type ReactNode, useTransition } from "react";
import { Button, type ButtonLook } from "@/components/ui/button";
import type { Action, Question, Refused, Restore } from "./outcome";
import { answerTo, perform, showRefusal } from "./perform";
import { useAsk } from "./question-dialog";

/** A question that is worked out at the press. The action is given its `subject`, and so acts on nothing else. */
export type Inquiry<Subject> = () => Promise<(Question & { subject: Subject }) | Refused>;

type ActionButtonProps<Subject> = ButtonLook & {
  undo?: Restore;
  /** Tells apart, for a screen reader, buttons that read the same. */
  label?: string;
  children: ReactNode;
} & (
    | { action: Action; confirm?: Question; inquire?: undefined }
    | { action: Action<Subject>; inquire: Inquiry<Subject>; confirm?: undefined }
  );

/** Runs a server action, at once or after a question. It is the action that the button had when it was pressed. */
export function ActionButton<Subject>(props: ActionButtonProps<Subject>) {
  const { undo, label, variant, small, children } = props;
  const [pending, startTransition] = useTransition();
  const ask = useAsk();
  const run = (action: Action) => startTransition(() => perform(action, undo));

  function press() {
    if (props.inquire) {
      startTransition(async () => {
        const answer = await answerTo(props.inquire);
        if ("done" in answer) showRefusal(answer);
        else ask(answer, () => run(() => props.action(answer.subject)));
      });
    } else if (props.confirm) ask(props.confirm, () => run(props.action));
    else run(props.action);
  }

  return (
    <Button
      variant={variant}
      small={small}
      aria-label={label}
      aria-disabled={pending}
      onClick={() => !pending && press()}
    >
      {children}
    </Button>
  );
}
