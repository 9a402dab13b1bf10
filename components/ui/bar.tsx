import { cx } from "./classes";

/** A part of a whole, beside the figure that says the same. `from` and `share` are fractions. */
export const Bar = ({ from = 0, share, className }: { from?: number; share: number; className?: string }) => (
  <span aria-hidden className={cx("block h-1.5 flex-1 overflow-hidden rounded-full bg-line/70", className)}>
    {share > 0 && (
      <span
        className="block h-full min-w-0.5 rounded-full bg-current"
        style={{ marginLeft: `${100 * from}%`, width: `${100 * share}%` }}
      />
    )}
  </span>
);
