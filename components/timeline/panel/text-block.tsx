import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { cx } from "@/components/ui/classes";
import { CopyButton } from "@/components/ui/copy-button";
import { DiffLines } from "@/components/ui/diff-lines";
import { plural } from "@/domain/text/format";
import type { Block } from "./readable";

/** A payload can hold a whole file. Each "Show more" shows four times as much. */
const FIRST_CUT = 4000;

type BlockProps = Block & { action?: ReactNode };

export const BlockHeading = ({ title, text, action }: BlockProps) => (
  <div className="flex items-center">
    <h3 className="flex-1 truncate font-medium text-muted text-xs">{title}</h3>
    {action}
    <CopyButton text={text} what={title} />
  </div>
);

export function TextBlock({ title, text, form, action }: BlockProps) {
  const [cut, setCut] = useState(FIRST_CUT);
  const shown = text.slice(0, cut);

  return (
    <div>
      <BlockHeading title={title} text={text} action={action} />
      <pre
        className={cx(
          "wrap-anywhere whitespace-pre-wrap rounded-md border bg-surface py-2",
          form === "prose" ? "font-sans" : "text-xs leading-4.5",
          form === "error" && "text-danger",
          form !== "diff" && "px-3",
        )}
      >
        {form === "diff" ? <DiffLines lines={shown.split("\n")} /> : shown}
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
