import type { ReactNode } from "react";
import { panelClass } from "@/components/ui/page";
import { Ago } from "@/components/ui/time";
import { amountOf } from "@/domain/cleanup/describe-leftovers";
import type { TrashItem } from "@/domain/cleanup/leftover";
import { groupBy, unique } from "@/domain/collections";
import { plural } from "@/domain/text/format";

const SHOWN = 10;

interface ReapListProps {
  /** The newest first. */
  trash: readonly TrashItem[];
  action(reapId: string, amount: string): ReactNode;
}

/** The latest reaps that have several items in the trash. */
export function ReapList({ trash, action }: ReapListProps) {
  const whole = trash.filter(({ halfDeleted }) => !halfDeleted);
  const reaps = [...groupBy(whole, ({ reapId }) => reapId)]
    .flatMap(([id, items]) => (id && items.length > 1 ? { id, items } : []))
    .slice(0, SHOWN);
  return (
    reaps.length > 0 && (
      <ul aria-label="Reaps" className={`${panelClass} divide-y`}>
        {reaps.map(({ id, items }) => (
          <li key={id} className="flex h-8 items-center gap-3 px-3">
            <p className="flex-1 truncate">
              A reap of {amountOf(items)} from{" "}
              {plural(unique(items.map(({ sessionId }) => sessionId)).length, "session")},{" "}
              <Ago at={items[0].trashedAt} />
            </p>
            {action(id, amountOf(items))}
          </li>
        ))}
      </ul>
    )
  );
}
