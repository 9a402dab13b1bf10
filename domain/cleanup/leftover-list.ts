import type { Inventory, SizingProgress } from "./leftover";

/** How far a reap, a deletion or a restore has come. */
export interface Work extends SizingProgress {
  verb: "Reaping" | "Deleting" | "Restoring";
}

/** The console's knowledge of the leftovers. */
export interface LeftoverList {
  /** The latest list, if there is one yet, and how far the next has come. */
  read(): Promise<{ inventory: Inventory | undefined; progress: SizingProgress | null; failure?: string }>;
  /** The list that a page showed, so that nothing goes that the user has not seen. */
  shownAt(at: number): Inventory;
  /** Has the next `read` make the list again, and measure these anew, or else everything. */
  forgetSizes(paths?: Iterable<string>): void;
  /** Runs an action, whose progress `work` gives meanwhile. */
  track<Result>(
    verb: Work["verb"],
    act: (onProgress: (progress: SizingProgress) => void) => Promise<Result>,
  ): Promise<Result>;
  work(): Work | null;
}
