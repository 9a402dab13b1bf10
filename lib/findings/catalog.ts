import type { Finding } from "@/domain/findings/finding";
import type { Rule } from "./rule";
import { contextCut } from "./rules/context-cut";
import { contextFlood } from "./rules/context-flood";
import { envBloat } from "./rules/env-bloat";
import { envConflict } from "./rules/env-conflict";
import { envStale } from "./rules/env-stale";
import { fileRace } from "./rules/file-race";
import { foreignBlock } from "./rules/foreign-block";
import { foreignContext } from "./rules/foreign-context";
import { gitClash } from "./rules/git-clash";
import { hookBadInput } from "./rules/hook-bad-input";
import { hookConflict } from "./rules/hook-conflict";
import { hookDuplicate } from "./rules/hook-duplicate";
import { hookFailed } from "./rules/hook-failed";
import { hookNeverFires } from "./rules/hook-never-fires";
import { hookOutputIgnored } from "./rules/hook-output-ignored";
import { hookRecursion } from "./rules/hook-recursion";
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
  "Hooks that do not do what their author thinks": [
    hookNeverFires,
    hookBadInput,
    contextCut,
    contextFlood,
    hookConflict,
    hookRecursion,
  ],
  Settings: [settingsInvalid, hookDuplicate, recordingStopped],
  Loops: [loopHijack, loopUnscoped, loopOverwritten, loopRunaway, loopStalled, loopStranded],
  "Between sessions": [foreignBlock, foreignContext, fileRace, gitClash, sessionDuplicate],
  "Tasks and environment": [taskOverwritten, taskInvisible, envStale, envConflict, envBloat],
};

export const rules = Object.values(rulesByTopic).flat();

export const findingKinds = rules.map(({ kind }) => kind);

export const interferenceRules = rules.filter(({ betweenSessions }) => betweenSessions);

export const interferenceKinds = interferenceRules.map(({ kind }) => kind);

export const isInterference = ({ kind, link }: Finding) =>
  link !== undefined || interferenceKinds.includes(kind);

export const alarmingKinds = rules.filter(({ alarms }) => alarms).map(({ kind }) => kind);
