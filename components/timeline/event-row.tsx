import { Check, CornerDownRight, Flag as FlagIcon } from "lucide-react";
import { memo } from "react";
import { sessionHref } from "@/components/sessions/session-link";
import { clockText, dayText } from "@/components/time-scale/ticks";
import { Badge } from "@/components/ui/badge";
import { cx, toneText } from "@/components/ui/classes";
import { formatDuration, plural, relativeTo } from "@/domain/text/format";
import { lookOf, toneOf } from "./event-look";
import { refusalOf } from "./model/answers";
import type { Flag } from "./model/evidence";
import { isToolCall, type Row } from "./model/rows";
import { RowEffects } from "./row-effects";

export const ROW_HEIGHT = 21;

interface EventRowProps {
  sessionId: string;
  project: string | null;
  row: Row;
  position: number;
  /** The session has more than one day. */
  dated: boolean;
  label: string | undefined;
  /** Which hook kept it from going ahead, and why. */
  refusal: string | undefined;
  agent: string | undefined;
  flag: Flag | undefined;
  hiddenBefore: number;
  /** Its turn is not over, so a call may yet have its result. */
  underway: boolean;
  selected: boolean;
  hovered: boolean;
  onSelect(id: number): void;
  onHover(row: Row): void;
}

export const EventRow = memo(function EventRow(props: EventRowProps) {
  const { row, label, agent, flag, hiddenBefore, selected } = props;
  const { name, icon: Icon, prose } = lookOf(row.head);
  const clock = clockText(row.head.at);
  const fill = selected ? "bg-accent-soft" : props.hovered ? "bg-hover" : row.captured && "bg-danger-soft";

  return (
    <li
      className="absolute inset-x-0 contain-strict"
      style={{ top: props.position * ROW_HEIGHT, height: ROW_HEIGHT }}
    >
      <a
        href={sessionHref(props.sessionId, row.head.id)}
        tabIndex={-1}
        aria-current={selected}
        className={cx(
          "flex h-full items-center @max-md:gap-1.5 gap-3 whitespace-nowrap border-l-2 pr-4 pl-3.5 outline-none",
          selected ? "border-l-accent" : row.captured ? "border-l-danger" : "border-l-transparent",
          hiddenBefore > 0 && "shadow-[inset_0_1px_var(--color-line)]",
          fill,
        )}
        onPointerEnter={() => props.onHover(row)}
        onClick={(click) => {
          if (click.metaKey || click.ctrlKey || click.shiftKey) return;
          click.preventDefault();
          props.onSelect(row.head.id);
        }}
      >
        <span className="font-mono text-muted text-xs">
          {props.dated && <span className="inline-block w-[8ch]">{dayText(row.head.at)} </span>}
          {clock.slice(0, 8)}
          <span className="@max-xl:hidden">{clock.slice(8)}</span>
        </span>
        <span
          title={name}
          className={cx("flex w-20 shrink-0 items-center gap-1.5 @2xl:w-36", toneText[toneOf(row)])}
        >
          {agent && <CornerDownRight aria-label="In a subagent" role="img" />}
          <Icon />
          <span className="truncate">{name}</span>
        </span>
        <span className={cx("min-w-0 flex-1 truncate", !prose && "font-mono text-xs")}>
          {label === undefined ? (
            <span className="block h-2 w-48 max-w-full rounded bg-line" />
          ) : (
            relativeTo(props.project, label)
          )}
        </span>
        {row.steps.length > 0 && <Badge>{plural(row.steps.length + 1, "step")}</Badge>}
        {hiddenBefore > 0 && (
          <span className="@max-2xl:hidden text-muted text-xs tabular-nums">
            {hiddenBefore.toLocaleString("en-US")} hidden above
          </span>
        )}
        {agent && <span className="@max-2xl:hidden max-w-40 truncate text-muted text-xs">{agent}</span>}
        {flag && (
          <FlagIcon
            role="img"
            aria-label={`Evidence: ${flag.title}`}
            className={cx(toneText[flag.tone], row.wrong && "@max-lg:hidden")}
          />
        )}
        {row.answers.length > 0 && <RowEffects row={row} refusal={props.refusal} />}
        <Outcome row={row} underway={props.underway} />
        <span className="@max-lg:hidden w-12 shrink-0 text-right text-muted text-xs tabular-nums">
          {row.durationMs !== null && formatDuration(row.durationMs)}
        </span>
      </a>
    </li>
  );
});

function Outcome({ row, underway }: { row: Row; underway: boolean }) {
  const { head, result, wrong } = row;
  if (refusalOf(row) && (!result || wrong)) return null;
  if (wrong) return <Badge tone="danger">{head.kind === "stop.block" ? "Foreign block" : "Failed"}</Badge>;
  if (!isToolCall(head)) return null;
  if (result || head.kind !== "PreToolUse")
    return <Check role="img" aria-label="Succeeded" className="text-muted" />;
  return underway ? <Badge tone="good">Running</Badge> : <Badge tone="warning">No result</Badge>;
}
