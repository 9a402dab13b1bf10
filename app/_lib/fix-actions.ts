import type { FixActions } from "@/components/findings/fixes";
import { reinstallAction, restoreAction, restoreTaskAction } from "./actions";
import { askTrashCarrierAction, trashCarrierAction } from "./carrier-actions";
import { askCancelLoopAction, cancelLoopAction, isolateLoopAction, releaseAction } from "./loop-actions";

export const fixActions: FixActions = {
  restoreTask: restoreTaskAction,
  askCancelLoop: askCancelLoopAction,
  cancelLoop: cancelLoopAction,
  isolateLoop: isolateLoopAction,
  askTrashCarrier: askTrashCarrierAction,
  trashCarrier: trashCarrierAction,
  reinstall: reinstallAction,
  release: releaseAction,
  restore: restoreAction,
};
