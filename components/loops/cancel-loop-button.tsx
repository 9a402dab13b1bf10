import type { ReactNode } from "react";
import { ActionButton, type Inquiry } from "@/components/actions/action-button";
import type { Action, Restore } from "@/components/actions/outcome";
import type { ButtonLook } from "@/components/ui/button";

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
