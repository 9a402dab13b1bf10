import type { Rule } from "./rule";
import { envBloat } from "./rules/env-bloat";
import { envConflict } from "./rules/env-conflict";
import { envStale } from "./rules/env-stale";
import { fileRace } from "./rules/file-race";
import { gitClash } from "./rules/git-clash";
import { hookDuplicate } from "./rules/hook-duplicate";
import { hookFailed } from "./rules/hook-failed";
import { hookOutputIgnored } from "./rules/hook-output-ignored";
import { hookSkipped } from "./rules/hook-skipped";
import { hookSlow } from "./rules/hook-slow";
import { hookTimeout } from "./rules/hook-timeout";
import { loopHijack } from "./rules/loop-hijack";
import { loopOverwritten } from "./rules/loop-overwritten";
import { loopRunaway } from "./rules/loop-runaway";
import { loopStalled } from "./rules/loop-stalled";
import { loopStranded } from "./rules/loop-stranded";
import { loopUnscoped } from "./rules/loop-unscoped";
import { recordingStopped } from "./rules/recording-stopped";
import { sessionDuplicate } from "./rules/session-duplicate";
import { settingsInvalid } from "./rules/settings-invalid";
import { taskInvisible } from "./rules/task-invisible";
import { taskOverwritten } from "./rules/task-overwritten";

/** Every rule, under its heading in the manual. */
export const rulesByTopic: Record<string, readonly Rule[]> = {
  "Hooks that fail without a sign": [hookFailed, hookOutputIgnored, hookTimeout, hookSlow, hookSkipped],
  Settings: [settingsInvalid, hookDuplicate, recordingStopped],
  Loops: [loopHijack, loopUnscoped, loopOverwritten, loopRunaway, loopStalled, loopStranded],
  "Between sessions": [fileRace, gitClash, sessionDuplicate],
  "Tasks and environment": [taskOverwritten, taskInvisible, envStale, envConflict, envBloat],
};

export const rules = Object.values(rulesByTopic).flat();

export const findingKinds = rules.map(({ kind }) => kind);

export const alarmingKinds = rules.filter(({ alarms }) => alarms).map(({ kind }) => kind);
