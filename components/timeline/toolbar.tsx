import {
  ArrowDownToLine,
  Keyboard,
  type LucideIcon,
  Maximize2,
  Pause,
  TriangleAlert,
  Webhook,
  X,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { useMemo } from "react";
import { clockText } from "@/components/time-scale/ticks";
import { Button } from "@/components/ui/button";
import { cx } from "@/components/ui/classes";
import { formatDuration, plural } from "@/domain/text/format";
import { lookOfKind } from "./event-look";
import { chipClass, FilterMenu } from "./filter-menu";
import { type Command, type Commands, shortcuts } from "./keys";
import { type Filters, foldedRuns, MAIN_THREAD, TOOL_CALLS } from "./model/filters";
import type { Model } from "./model/model";

interface ToolbarProps {
  model: Model;
  filters: Filters;
  shown: number;
  /** Undefined once the session is over. */
  following: boolean | undefined;
  commands: Commands;
  onChange(changes: Partial<Filters>): void;
}

const byName = (options: [value: string, name: string][]) =>
  new Map(options.sort(([, a], [, b]) => a.localeCompare(b)));

const optionsOf = ({ kinds, tools, agents }: Model) => ({
  kinds: byName(kinds.map((kind) => [kind, kind === TOOL_CALLS ? "Tool call" : lookOfKind(kind).name])),
  tools: byName(tools.map((tool) => [tool, tool])),
  agents: new Map([[MAIN_THREAD, "Main thread"], ...agents]),
});

const hint = (command: Command) => `${shortcuts[command].does} (${shortcuts[command].keys[0]})`;

export function Toolbar({ model, filters, shown, following, commands, onChange }: ToolbarProps) {
  const { kinds, tools, agents } = useMemo(() => optionsOf(model), [model]);
  const { range, errors, changed, quiet } = filters;
  const folded = foldedRuns(model, filters);
  const hidden = model.rows.length - shown - folded;
  const tool = (command: Command, Icon: LucideIcon) => (
    <Button
      variant="quiet"
      small
      aria-label={shortcuts[command].does}
      title={hint(command)}
      onClick={commands[command]}
    >
      <Icon />
    </Button>
  );

  return (
    <div className="flex shrink-0 items-center gap-1.5 whitespace-nowrap border-y bg-canvas py-1 pr-2 pl-4 max-lg:flex-wrap">
      <FilterMenu name="Kind" options={kinds} chosen={filters.kind} onChange={(kind) => onChange({ kind })} />
      <FilterMenu name="Tool" options={tools} chosen={filters.tool} onChange={(tool) => onChange({ tool })} />
      <FilterMenu
        name="Agent"
        options={agents}
        chosen={filters.agent}
        onChange={(agent) => onChange({ agent })}
      />
      <button
        type="button"
        aria-pressed={errors}
        title={hint("errors")}
        className={chipClass(errors)}
        onClick={commands.errors}
      >
        <TriangleAlert />
        Errors <span className="tabular-nums">{model.wrongRows.length.toLocaleString("en-US")}</span>
      </button>
      <button
        type="button"
        aria-pressed={changed}
        title={hint("changed")}
        className={chipClass(changed)}
        onClick={commands.changed}
      >
        <Webhook />
        <span className="max-lg:sr-only">Changed by hooks</span>{" "}
        <span className="tabular-nums">{model.changedRows.length.toLocaleString("en-US")}</span>
      </button>
      {range && (
        <button
          type="button"
          title="Clear the range"
          className={cx("tabular-nums", chipClass(true))}
          onClick={() => onChange({ range: null })}
        >
          <span className="sr-only">Clear the range of</span>
          {formatDuration(range.end - range.start)}
          <span className="max-lg:hidden">from {clockText(range.start)}</span>
          <X />
        </button>
      )}
      <p className="ml-1.5 truncate text-muted text-xs tabular-nums">
        {plural(shown, "row")}
        {hidden > 0 && `, ${hidden.toLocaleString("en-US")} hidden`}
      </p>
      {hidden > 0 && (
        <Button variant="quiet" small title={hint("clear")} onClick={commands.clear}>
          Show all
        </Button>
      )}
      {(folded > 0 || quiet) && hidden === 0 && (
        <Button variant="quiet" small title={hint("quiet")} onClick={commands.quiet}>
          {quiet ? "Fold" : "Show"} {plural(model.quietRuns, "quiet run")}
        </Button>
      )}
      <div className="ml-auto flex">
        {following !== undefined && (
          <Button
            small
            variant={following ? "quiet" : "primary"}
            title={hint("follow")}
            onClick={commands.follow}
          >
            {following ? <Pause /> : <ArrowDownToLine />}
            {following ? "Pause" : "Follow live"}
          </Button>
        )}
        {tool("zoomOut", ZoomOut)}
        {tool("zoomIn", ZoomIn)}
        {tool("fit", Maximize2)}
        {tool("help", Keyboard)}
      </div>
    </div>
  );
}
