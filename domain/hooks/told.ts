import type { ListedHook } from "./report";
import type { RunMark } from "./run";

/** The sizes of what hooks told the model. */
export interface ToldFigures {
  chars: number;
  /** How often something was said. */
  times: number;
  /** How often it was something that the same hook had already said in that session. */
  repeats: number;
  /** How often the model got only a preview. */
  cuts: number;
}

/** One text of one hook, however often it was said. */
export interface ToldText extends ToldFigures {
  /** Null where only its size was recorded. */
  text: string | null;
  /** The latest runs that said it, newest first. */
  runs: [RunMark, ...RunMark[]];
}

export interface ToldByHook extends ListedHook, ToldFigures {
  /** A page of its texts, the one that took the most room first. */
  texts: ToldText[];
  textCount: number;
}
