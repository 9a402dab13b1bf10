import { carelessHooks } from "./scenarios/careless-hooks";
import { checkout } from "./scenarios/checkout";
import { everyday } from "./scenarios/everyday";
import { foreignBlock, foreignContext } from "./scenarios/foreign-words";
import { hookProblems } from "./scenarios/hook-problems";
import { liveHijack } from "./scenarios/live-hijack";
import {
  overwrittenLoop,
  runawayLoop,
  stalledLoop,
  strandedLoop,
  unscopedLoop,
} from "./scenarios/loop-problems";
import { manyPlugins } from "./scenarios/many-plugins";
import { talkativeHooks, uselessGuards } from "./scenarios/mistaken-hooks";
import { pastHijack } from "./scenarios/past-hijack";
import { preventedHijack } from "./scenarios/prevented-hijack";
import { brokenSettings } from "./scenarios/settings";
import { sharedTree } from "./scenarios/shared-tree";
import { tapped } from "./scenarios/tapped";
import type { Scenario } from "./stage";

/** Each has projects of its own, so that none disturbs another's findings. */
export const scenarios: Scenario[] = [
  brokenSettings,
  pastHijack,
  preventedHijack,
  unscopedLoop,
  runawayLoop,
  stalledLoop,
  strandedLoop,
  overwrittenLoop,
  hookProblems,
  uselessGuards,
  talkativeHooks,
  tapped,
  manyPlugins,
  everyday,
  checkout,
  carelessHooks,
  foreignBlock,
  foreignContext,
  sharedTree,
  liveHijack,
];
