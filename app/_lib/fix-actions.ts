import type { FixActions } from "@/components/findings/fixes";
import { cancelLoopAction, isolateLoopAction, releaseAction, restoreAction } from "./actions";

export const fixActions: FixActions = {
  cancelLoop: cancelLoopAction,
  isolateLoop: isolateLoopAction,
  release: releaseAction,
  restore: restoreAction,
};
