import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import type { ButtonLook } from "@/components/ui/button";
import type { Action, Restore } from "@/components/ui/outcome";

export interface LoopActions {
  cancelLoop: Action<string>;
  isolateLoop: Action<string>;
  restore: Restore;
}

export interface LoopButtonProps extends ButtonLook {
  loopId: string;
  actions: LoopActions;
  children: ReactNode;
}

export const CancelLoopButton = ({ loopId, actions, ...button }: LoopButtonProps) => (
  <ActionButton
    action={actions.cancelLoop.bind(null, loopId)}
    undo={actions.restore}
    confirm={{
      title: "Cancel this loop?",
      text: "This ends the owner's loop, and lets any session that it has captured stop at the end of its turn. The state file goes to the trash, so you can undo it.",
      verb: "End the loop",
    }}
    {...button}
  />
);
