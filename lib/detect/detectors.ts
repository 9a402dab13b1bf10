import type { Detector } from "./detector";
import { envBloat } from "./env-bloat";
import { envConflict } from "./env-conflict";
import { envStale } from "./env-stale";
import { fileRace } from "./file-race";
import { gitClash } from "./git-clash";
import { loopHijack } from "./loop-hijack";
import { loopOverwritten } from "./loop-overwritten";
import { loopRunaway } from "./loop-runaway";
import { loopStalled } from "./loop-stalled";
import { loopStranded } from "./loop-stranded";
import { loopUnscoped } from "./loop-unscoped";
import { sessionDuplicate } from "./session-duplicate";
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
];
