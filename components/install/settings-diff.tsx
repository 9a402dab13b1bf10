import { structuredPatch } from "diff";
import { cx } from "@/components/ui/classes";

const lineLooks: Record<string, string> = {
  "+": "bg-good-soft text-good",
  "-": "bg-danger-soft text-danger",
};

export function SettingsDiff({ before, after }: { before: string; after: string }) {
  const { hunks } = structuredPatch("", "", before, after, "", "", { context: 2 });
  // A line that starts with a backslash is the format's remark on a missing final newline.
  const lines = hunks.flatMap((hunk) => hunk.lines).filter((line) => !line.startsWith("\\"));

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: A pane that scrolls must be within reach of the keyboard.
    <section aria-label="Settings change" tabIndex={0} className="max-h-64 overflow-y-auto py-1">
      {lines.map((line, index) => (
        <pre
          // biome-ignore lint/suspicious/noArrayIndexKey: A line has no identity but its place.
          key={index}
          className={cx(
            "wrap-anywhere whitespace-pre-wrap px-4 text-xs leading-4.5",
            lineLooks[line.charAt(0)] ?? "text-muted",
          )}
        >
          {line.charAt(0)} {line.slice(1)}
        </pre>
      ))}
    </section>
  );
}
