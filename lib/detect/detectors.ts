import type { Detector } from "./detector";
import { loopHijack } from "./loop-hijack";
import { loopOverwritten } from "./loop-overwritten";
import { loopRunaway } from "./loop-runaway";
import { loopStalled } from "./loop-stalled";
import { loopStranded } from "./loop-stranded";
import { loopUnscoped } from "./loop-unscoped";

export const detectors: readonly Detector[] = [
  loopHijack,
  loopUnscoped,
  loopOverwritten,
  loopRunaway,
  loopStalled,
  loopStranded,
];
