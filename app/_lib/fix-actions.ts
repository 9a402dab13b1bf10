import type { FixActions } from "@/components/findings/fixes";
import { cancelLoopAction, restoreAction } from "./actions";

export const fixActions: FixActions = { cancelLoop: cancelLoopAction, restore: restoreAction };
