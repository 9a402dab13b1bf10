import { Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useState } from "react";
import { cx } from "@/components/ui/classes";
import { optionsOf, type PageLink } from "./options";
import { useSearch } from "./use-search";

const steps: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The inside of the palette. The focus stays in the box, and the arrows move through what it found. */
export function Finder({ pages, go }: { pages: readonly PageLink[]; go(href: string): void }) {
  const listId = useId();
  const [query, setQuery] = useState("");
  const [picked, setPicked] = useState<string>();
  const [entered, setEntered] = useState(false);
  const answer = useSearch(query);
  const isCurrent = answer?.query === query;

  const groups = optionsOf(pages, answer ?? { query });
  const options = groups.flatMap((group) => group.options).filter(({ href }) => href);
  const active = options.find(({ key }) => key === picked) ?? options[0];
  const idOf = (key: string) => `${listId}-${encodeURIComponent(key)}`;

  // Enter that comes before the answer means the answer's first option, and not an older one's.
  useEffect(() => {
    if (!entered || !isCurrent) return;
    setEntered(false);
    if (active?.href) go(active.href);
  }, [entered, isCurrent, active?.href, go]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter") setEntered(true);
    const step = steps[event.key];
    const next = step && active && options.at((options.indexOf(active) + step) % options.length);
    if (!next) return;
    event.preventDefault();
    setPicked(next.key);
    document.getElementById(idOf(next.key))?.scrollIntoView({ block: "nearest" });
  }

  const failed = answer && !answer.results;
  const status = failed
    ? "The console did not answer. Check that hookscope is still running."
    : groups.length === 0 && "Nothing has all of these words.";

  return (
    <>
      <div className="flex shrink-0 items-center gap-2.5 border-b px-4">
        <Search className="text-muted" />
        <input
          role="combobox"
          aria-label="Search"
          aria-expanded={groups.length > 0}
          aria-controls={listId}
          aria-activedescendant={active && idOf(active.key)}
          placeholder="Search prompts, commands, paths, output and sessions"
          autoComplete="off"
          spellCheck={false}
          className="h-11 min-w-0 flex-1 text-base outline-none placeholder:text-muted"
          value={query}
          onChange={({ target }) => {
            setQuery(target.value);
            setPicked(undefined);
            setEntered(false);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <div
        key={answer?.query}
        id={listId}
        role="listbox"
        aria-label="Results"
        aria-busy={!isCurrent}
        hidden={groups.length === 0}
        className="scroll-py-11 overflow-y-auto px-1.5"
      >
        {groups.map((group) => (
          // biome-ignore lint/a11y/useSemanticElements: a listbox may not hold a fieldset.
          <div
            key={group.key}
            role="group"
            aria-label={group.heading}
            className={cx("last:pb-1.5", group.pinned && "sticky bottom-0 mt-1.5 border-t bg-surface pt-1.5")}
          >
            <div
              aria-hidden
              hidden={group.pinned}
              className="flex justify-between gap-4 px-2.5 pt-2.5 pb-1 text-muted text-xs"
            >
              <span className="truncate font-medium">{group.heading}</span>
              <span className="max-w-1/3 shrink-0 truncate">{group.aside}</span>
            </div>
            {group.options.map(({ key, href, content }) => (
              // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the box has the keys.
              <div
                key={key}
                id={idOf(key)}
                role="option"
                aria-selected={key === active?.key}
                aria-disabled={!href}
                className="flex h-7.5 cursor-pointer items-center gap-2.5 rounded-md px-2.5 aria-disabled:cursor-default aria-selected:bg-accent-soft"
                onPointerMove={() => href && setPicked(key)}
                onClick={() => href && go(href)}
              >
                {content}
              </div>
            ))}
          </div>
        ))}
      </div>
      <p role="status" className="shrink-0 text-center text-muted not-empty:py-8">
        {status}
      </p>
      <p className="shrink-0 border-t px-4 py-1.5 text-muted text-xs">
        ↑ ↓ to move · Enter to open · Esc to close
      </p>
    </>
  );
}
