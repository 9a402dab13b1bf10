import { ActionButton } from "@/components/actions/action-button";
import type { LoopButtonProps } from "./cancel-loop-button";

export const IsolateLoopButton = ({ loopId, actions, ...button }: LoopButtonProps) => (
  <ActionButton action={actions.isolateLoop.bind(null, loopId)} undo={actions.restore} {...button} />
);
