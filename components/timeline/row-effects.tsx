import { Webhook } from "lucide-react";
import { effectLooks } from "@/components/hooks/effect-look";
import { Badge } from "@/components/ui/badge";
import { plural } from "@/domain/text/format";
import { effectsOn, refusalOf } from "./model/answers";
import { isQuietRun, type Row } from "./model/rows";

/** What hooks did to a row. `refusal` says who kept it from going ahead, and why. */
export function RowEffects({ row, refusal }: { row: Row; refusal: string | undefined }) {
  const told = refusal ? refusalOf(row)?.effect : undefined;
  const quiet = row.answers.filter(isQuietRun).length;
  return (
    <>
      {refusal && (
        <span
          title={refusal}
          className="@max-2xl:max-w-1/5 max-w-2/5 truncate rounded bg-warning-soft px-1.5 font-medium text-warning text-xs leading-4.5"
        >
          {refusal}
        </span>
      )}
      {effectsOn(row)
        .filter((kind) => kind !== told)
        .map((kind, place) => (
          <span key={kind} className={place > 0 || refusal ? "@max-2xl:hidden flex" : "flex"}>
            <Badge tone={effectLooks[kind].tone}>{effectLooks[kind].word}</Badge>
          </span>
        ))}
      {quiet > 0 && (
        <span
          role="img"
          aria-label={`${plural(quiet, "hook")} ran with no effect`}
          title={`${plural(quiet, "hook")} ran with no effect`}
          className="@max-lg:hidden flex items-center gap-0.5 text-muted text-xs tabular-nums"
        >
          <Webhook />
          {quiet}
        </span>
      )}
    </>
  );
}
