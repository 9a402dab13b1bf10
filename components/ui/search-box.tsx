import { Search } from "lucide-react";
import type { ComponentProps } from "react";
import { cx } from "./classes";

/** `className` sizes the box, and all else is the input's. */
export const SearchBox = ({ className, ...input }: ComponentProps<"input">) => (
  <label
    className={cx(
      "flex h-7 items-center gap-1.5 rounded-md border border-edge bg-surface px-2 text-muted focus-within:border-accent",
      className,
    )}
  >
    <Search />
    <input type="search" className="min-w-0 flex-1 text-ink outline-none placeholder:text-muted" {...input} />
  </label>
);
