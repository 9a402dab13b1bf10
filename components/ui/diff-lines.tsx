import { cx } from "./classes";

const looks: Record<string, string> = {
  "+": "bg-good-soft text-good",
  "-": "bg-danger-soft text-danger",
  "@": "text-muted",
};

/** For inside a `pre`. */
export const DiffLines = ({ lines }: { lines: readonly string[] }) =>
  lines.map((line, index) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: A line has no identity but its place.
    <span key={index} className={cx("block px-3", looks[line.charAt(0)])}>
      {line}
    </span>
  ));
