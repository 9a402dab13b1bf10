import type { FixActions } from "@/components/findings/fixes";
import {
  cancelLoopAction,
  isolateLoopAction,
  reinstallAction,
  releaseAction,
  restoreAction,
  restoreTaskAction,
} from "./actions";

export const fixActions: FixActions = {
  restoreTask: restoreTaskAction,
  cancelLoop: cancelLoopAction,
  isolateLoop: isolateLoopAction,
  reinstall: reinstallAction,
  release: releaseAction,
  restore: restoreAction,
};
