import { ChevronDown, CornerDownRight } from "lucide-react";
import { memo, useRef } from "react";
import { LEVEL_HEIGHT } from "@/components/timeline/model/lanes";
import type { Model } from "@/components/timeline/model/model";

interface LaneNamesProps {
  model: Model;
  /** How far down the lanes can be seen, in pixels. */
  shownTo: number;
  onScroll(top: number): void;
}

/** The lanes scroll with their names. A scroll bar may be hidden, so a button tells of those below. */
export const LaneNames = memo(function LaneNames({ model, shownTo, onScroll }: LaneNamesProps) {
  const list = useRef<HTMLUListElement>(null);
  const below = shownTo > 0 ? model.lanes.filter(({ top }) => top + LEVEL_HEIGHT > shownTo).length : 0;
  return (
    <>
      <ul
        ref={list}
        aria-label="Lanes"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: A pane that scrolls must be within reach of the keyboard.
        tabIndex={0}
        className="overflow-y-auto [scrollbar-width:thin]"
        onScroll={({ currentTarget }) => onScroll(currentTarget.scrollTop)}
      >
        {model.lanes.map(({ key, name, height }) => (
          <li
            key={key}
            title={name}
            className="flex gap-1 border-line/60 border-b pt-px pr-1 pl-4"
            style={{ height }}
          >
            {model.agents.has(key) && <CornerDownRight />}
            <span className="truncate">{name}</span>
          </li>
        ))}
      </ul>
      {below > 0 && (
        <button
          type="button"
          title="Scroll the lanes"
          className="absolute inset-x-0 bottom-0 flex cursor-pointer items-center gap-1 border-t bg-surface pl-4 text-accent"
          onClick={() => list.current?.scrollBy({ top: list.current.clientHeight - LEVEL_HEIGHT })}
        >
          {below} more
          <ChevronDown />
        </button>
      )}
    </>
  );
});
