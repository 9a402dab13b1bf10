import type { FixActions } from "@/components/findings/fixes";
import { reinstallAction, restoreAction, restoreTaskAction } from "./actions";
import { askCancelLoopAction, cancelLoopAction, isolateLoopAction, releaseAction } from "./loop-actions";

export const fixActions: FixActions = {
  restoreTask: restoreTaskAction,
  askCancelLoop: askCancelLoopAction,
  cancelLoop: cancelLoopAction,
  isolateLoop: isolateLoopAction,
  reinstall: reinstallAction,
  release: releaseAction,
  restore: restoreAction,
};
