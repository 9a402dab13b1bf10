import { type ComponentProps, useMemo, useState } from "react";
import { JsonView } from "react-json-view-lite";
import { Button } from "@/components/ui/button";
import { abridged, openAtFirst } from "./json-shape";
import { asText } from "./readable";
import { BlockHeading, TextBlock } from "./text-block";

const toggle = "-ml-4 inline-block w-4 cursor-pointer select-none text-center text-muted hover:text-ink";

const style: ComponentProps<typeof JsonView>["style"] = {
  container:
    "wrap-anywhere whitespace-pre-wrap rounded-md border bg-surface py-2 pr-3 pl-1.5 font-mono text-xs leading-4.5",
  // A long value hangs in from its key.
  basicChildStyle: "pl-4 not-has-[[role=button]]:pl-7 not-has-[[role=button]]:-indent-3",
  childFieldsContainer: "",
  label: "mr-[1ch] text-muted",
  punctuation: "text-muted",
  stringValue: "",
  numberValue: "text-accent",
  booleanValue: "text-accent",
  nullValue: "text-accent",
  expandIcon: `${toggle} after:content-['▸']`,
  collapseIcon: `${toggle} after:content-['▾']`,
  collapsedContent: "cursor-pointer px-0.5 text-muted after:content-['…']",
};

/** JSON as a tree or, on request, as text. The copy is always the whole text. */
export function JsonBlock({ title, data }: { title: string; data: object }) {
  const [raw, setRaw] = useState(false);
  const text = useMemo(() => asText(data), [data]);
  const tree = useMemo(() => {
    const shown = abridged(data);
    const open = openAtFirst(shown);
    return { data: shown, shouldExpandNode: (_level: number, value: unknown) => open.has(value) };
  }, [data]);

  const switcher = (
    <Button variant="quiet" small onClick={() => setRaw(!raw)}>
      {raw ? "Show as tree" : "Show as text"}
    </Button>
  );
  if (raw) return <TextBlock title={title} text={text} action={switcher} />;
  return (
    <div>
      <BlockHeading title={title} text={text} action={switcher} />
      <JsonView aria-label={title} style={style} {...tree} />
    </div>
  );
}
