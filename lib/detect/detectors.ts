import type { Detector } from "./detector";
import { envBloat } from "./env-bloat";
import { envConflict } from "./env-conflict";
import { envStale } from "./env-stale";
import { fileRace } from "./file-race";
import { gitClash } from "./git-clash";
import { hookDuplicate } from "./hook-duplicate";
import { hookFailed } from "./hook-failed";
import { hookOutputIgnored } from "./hook-output-ignored";
import { hookSkipped } from "./hook-skipped";
import { hookSlow } from "./hook-slow";
import { hookTimeout } from "./hook-timeout";
import { loopHijack } from "./loop-hijack";
import { loopOverwritten } from "./loop-overwritten";
import { loopRunaway } from "./loop-runaway";
import { loopStalled } from "./loop-stalled";
import { loopStranded } from "./loop-stranded";
import { loopUnscoped } from "./loop-unscoped";
import { recordingStopped } from "./recording-stopped";
import { sessionDuplicate } from "./session-duplicate";
import { settingsInvalid } from "./settings-invalid";
import { taskInvisible } from "./task-invisible";
import { taskOverwritten } from "./task-overwritten";

export const detectors: readonly Detector[] = [
  loopHijack,
  loopUnscoped,
  loopOverwritten,
  loopRunaway,
  loopStalled,
  loopStranded,
  fileRace,
  gitClash,
  sessionDuplicate,
  taskOverwritten,
  taskInvisible,
  envStale,
  envConflict,
  envBloat,
  hookDuplicate,
  settingsInvalid,
  recordingStopped,
  hookOutputIgnored,
  hookFailed,
  hookTimeout,
  hookSkipped,
  hookSlow,
];
