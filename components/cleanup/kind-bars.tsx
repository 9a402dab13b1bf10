import { Link } from "@/components/navigation/link";
import type { SizedGroup } from "@/domain/cleanup/describe-leftovers";
import { type Leftover, type LeftoverKind, leftoverNouns, totalBytes } from "@/domain/cleanup/leftover";
import { formatBytes, plural } from "@/domain/text/format";

interface KindBarsProps {
  groups: SizedGroup<LeftoverKind, Leftover>[];
  current?: LeftoverKind;
  href(kind?: LeftoverKind): string;
}

/** Each kind's share of the space. A kind narrows the list to itself, and a second click widens it again. */
export function KindBars({ groups, current, href }: KindBarsProps) {
  const total = totalBytes(groups) || 1;
  return (
    <nav aria-label="Kinds" className="grid grid-cols-[repeat(auto-fill,minmax(10rem,1fr))] gap-2">
      {groups.map(({ key, items, bytes }) => (
        <Link
          key={key}
          href={href(key === current ? undefined : key)}
          aria-current={key === current || undefined}
          className="flex flex-col gap-1 rounded-lg border bg-surface px-3 py-2.5 hover:bg-hover aria-[current]:border-accent"
        >
          <span className="text-muted text-xs first-letter:uppercase">{leftoverNouns[key]}</span>
          <span className="flex items-baseline justify-between tabular-nums">
            <span className="font-semibold text-base">{formatBytes(bytes)}</span>{" "}
            <span className="text-muted text-xs">{plural(items.length, "item")}</span>
          </span>
          <span className="h-1 rounded-full bg-line">
            <span
              className="block h-full min-w-1 rounded-full bg-accent"
              style={{ width: `${(bytes / total) * 100}%` }}
            />
          </span>
        </Link>
      ))}
    </nav>
  );
}
