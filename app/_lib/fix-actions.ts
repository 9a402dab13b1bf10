import type { FixActions } from "@/components/findings/fixes";
import {
  cancelLoopAction,
  isolateLoopAction,
  releaseAction,
  restoreAction,
  restoreTaskAction,
} from "./actions";

export const fixActions: FixActions = {
  restoreTask: restoreTaskAction,
  cancelLoop: cancelLoopAction,
  isolateLoop: isolateLoopAction,
  release: releaseAction,
  restore: restoreAction,
};
