import type { ReactNode } from "react";
import { ActionButton, type Inquiry } from "@/components/ui/action-button";
import type { ButtonLook } from "@/components/ui/button";
import type { Action, Restore } from "@/components/ui/outcome";

export interface LoopActions {
  askCancelLoop(loopId: string): ReturnType<Inquiry<string>>;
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
    inquire={actions.askCancelLoop.bind(null, loopId)}
    action={actions.cancelLoop}
    undo={actions.restore}
    {...button}
  />
);
