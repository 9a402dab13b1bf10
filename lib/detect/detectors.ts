import type { Detector } from "./detector";
import { loopHijack } from "./loop-hijack";

export const detectors: readonly Detector[] = [loopHijack];
