import { useState } from "react";
import { Button } from "@/components/ui/button";
import { cx } from "@/components/ui/classes";
import { CopyButton } from "@/components/ui/copy-button";
import { plural } from "@/domain/text/format";
import type { Block } from "./readable";

/** A payload can hold a whole file. Each "Show more" shows four times as much. */
const FIRST_CUT = 4000;

const lineLooks: Record<string, string> = {
  "+": "bg-good-soft text-good",
  "-": "bg-danger-soft text-danger",
  "@": "text-muted",
};

export function TextBlock({ title, text, form }: Block) {
  const [cut, setCut] = useState(FIRST_CUT);
  const shown = text.slice(0, cut);

  return (
    <div>
      <div className="flex items-center justify-between">
        <h3 className="truncate font-medium text-muted text-xs">{title}</h3>
        <CopyButton text={text} what={title} />
      </div>
      <pre
        className={cx(
          "wrap-anywhere whitespace-pre-wrap rounded-md border bg-surface py-2",
          form === "prose" ? "font-sans" : "text-xs leading-4.5",
          form === "error" && "text-danger",
          form !== "diff" && "px-3",
        )}
      >
        {form === "diff"
          ? shown.split("\n").map((line, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: A line has no identity but its place.
              <span key={index} className={cx("block px-3", lineLooks[line.charAt(0)])}>
                {line}
              </span>
            ))
          : shown}
      </pre>
      {text.length > cut && (
        <p className="mt-1.5 flex items-center gap-2 text-muted text-xs">
          <Button small onClick={() => setCut(cut * 4)}>
            Show more
          </Button>
          {plural(text.length - cut, "more character")}
        </p>
      )}
    </div>
  );
}
