import { useEffect, useEffectEvent } from "react";

/** Both the bindings and the help come from this. */
export const shortcuts = {
  next: { group: "Rows", keys: ["j", "ArrowDown"], does: "Next row" },
  previous: { group: "Rows", keys: ["k", "ArrowUp"], does: "Previous row" },
  nextError: { group: "Rows", keys: ["n"], does: "Next error" },
  previousError: { group: "Rows", keys: ["p"], does: "Previous error" },
  first: { group: "Rows", keys: ["g", "Home"], does: "First row" },
  last: { group: "Rows", keys: ["G", "End"], does: "Last row" },
  follow: { group: "Rows", keys: ["f"], does: "Follow live, or pause" },
  zoomIn: { group: "Time", keys: ["w", "+", "="], does: "Zoom in" },
  zoomOut: { group: "Time", keys: ["s", "-"], does: "Zoom out" },
  earlier: { group: "Time", keys: ["a", "ArrowLeft"], does: "Pan to earlier" },
  later: { group: "Time", keys: ["d", "ArrowRight"], does: "Pan to later" },
  zoomToRange: { group: "Time", keys: ["z"], does: "Zoom to the range or row" },
  fit: { group: "Time", keys: ["0"], does: "Show the whole session" },
  rangeStart: { group: "Filters", keys: ["["], does: "Start the range at this row" },
  rangeEnd: { group: "Filters", keys: ["]"], does: "End the range at this row" },
  errors: { group: "Filters", keys: ["e"], does: "Only errors" },
  changed: { group: "Filters", keys: ["h"], does: "Only what hooks blocked or changed" },
  quiet: { group: "Filters", keys: ["q"], does: "Show or fold runs with no effect" },
  clear: { group: "Filters", keys: ["x"], does: "Clear range and filters" },
  nextTab: { group: "Panel", keys: ["t"], does: "Next tab" },
  dismiss: { group: "Panel", keys: ["Escape"], does: "Close it, then clear the range" },
  help: { group: "Panel", keys: ["?"], does: "Keyboard shortcuts" },
};

export type Command = keyof typeof shortcuts;
export type Commands = Record<Command, () => void>;

export const commandFor = (key: string) =>
  (Object.keys(shortcuts) as Command[]).find((command) => shortcuts[command].keys.includes(key));

function isTaken({ target, key, ctrlKey, metaKey, altKey, defaultPrevented }: KeyboardEvent): boolean {
  // Many layouts type brackets with Alt or AltGr, which Windows reports as Ctrl and Alt.
  if (defaultPrevented || metaKey || (ctrlKey && !altKey) || (altKey && /^\w/.test(key))) return true;
  const within = (selector: string) => target instanceof Element && target.closest(selector) !== null;
  // In the panel, arrows scroll and move between tabs.
  const moves = key.length > 1 && key !== "Escape";
  if (key.length > 1 && within("[role=menu]")) return true;
  return within("input, select, textarea, [role$=dialog]") || (moves && within("aside"));
}

export function useShortcuts(commands: Commands): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const command = commandFor(event.key);
    if (!command || isTaken(event)) return;
    event.preventDefault();
    commands[command]();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
