import { join, resolve } from "node:path";
import type { HookDefinition } from "@/domain/hooks/hook";
import { shellQuote } from "@/domain/text/shell";
import { parseRule } from "@/lib/claude/dispatch/condition";
import { selectHooks } from "@/lib/claude/dispatch/select";
import { type ToolUse, tool } from "@/lib/testing/script";
import { SUBAGENT_ERRAND } from "./conversation";

/* Tool calls that fit a hook's matcher and `if`, and do no harm when every hook lets them through. */

export interface Ground {
  project: string;
  home: string;
  clientVersion: string;
}

interface Wish extends Ground {
  /** The inside of the hook's `if`. */
  rule?: string;
  /** The call is to end in an error. */
  fails: boolean;
}

export const PROBE = "hookscope-probe";

/** The client tests each command of a line, also one that the shell never gets to. */
function commandFor({ rule, fails }: Wish): string {
  if (rule === undefined) return fails ? "false" : `echo ${PROBE}`;
  const words = rule.replace(/:\*$/, " *").replaceAll("*", PROBE).trim().split(/\s+/);
  return `${fails ? "false &&" : "true ||"} ${words.map(shellQuote).join(" ")}`;
}

/** Undefined for a file outside the world, which is somebody's own. */
function fileFor({ rule = `${PROBE}.txt`, project, home }: Wish): string | undefined {
  const name = rule
    .replace(/\*\*\//g, "")
    .replace(/(?<=^|\/)\*+$/, `${PROBE}.txt`)
    .replace(/\/$/, `/${PROBE}.txt`)
    .replace(/\*+/g, PROBE)
    .replace(/\[(\w)[^\]]*\]/g, "$1")
    .replaceAll("?", "x");
  const [root, rest] = name.startsWith("~/") ? [home, name.slice(2)] : [project, name];
  const path = join(root, rest);
  return !name.startsWith("//") && resolve(path).startsWith(`${root}/`) ? path : undefined;
}

type Maker = (wish: Wish) => ToolUse["input"] | undefined;

const onFile =
  (field: string, rest = {}): Maker =>
  (wish) => {
    const path = fileFor(wish);
    return path === undefined ? undefined : { [field]: path, ...rest };
  };
const search: Maker = ({ rule = PROBE }) => ({ pattern: rule.replace(/^[/~.]+/, "").replaceAll("*", PROBE) });
const subagent: Maker = ({ rule = "general-purpose" }) => delegation(rule);

export const delegation = (type: string) => ({
  subagent_type: type,
  description: "A made-up errand",
  prompt: SUBAGENT_ERRAND,
  run_in_background: false,
});

/** What a file is to hold is filled in when the call is made. */
const makers: Record<string, Maker> = {
  Bash: (wish) => ({ command: commandFor(wish) }),
  Write: onFile("file_path"),
  Edit: onFile("file_path"),
  Read: onFile("file_path"),
  Glob: search,
  Grep: search,
  NotebookEdit: (wish) =>
    onFile("notebook_path", { edit_mode: "insert", cell_type: "markdown", new_source: PROBE })({
      ...wish,
      rule: wish.rule ?? `${PROBE}.ipynb`,
    }),
  Agent: subagent,
  Task: subagent,
  TodoWrite: () => ({ todos: [{ content: PROBE, activeForm: PROBE, status: "completed" }] }),
  TaskCreate: () => ({ subject: PROBE, description: "A made-up task" }),
  TaskUpdate: () => ({ taskId: "1", status: "completed" }),
  TaskList: () => ({}),
  TaskGet: () => ({ taskId: "1" }),
  WebSearch: () => ({ query: PROBE }),
  // Nothing can listen on port 0.
  WebFetch: () => ({ url: "https://127.0.0.1:0/", prompt: PROBE }),
};

export const callableTools = Object.keys(makers);

/** Scripts branch on these, so a hook gets each that it matches. */
const everydayTools = ["Bash", "Write", "Edit", "Read"];

/** The calls that would set a tool's hook off, by the model of dispatch. `offered` are the tools that there are. */
export function callsFor(hook: HookDefinition, ground: Ground, offered = callableTools): ToolUse[] {
  const { event, condition } = hook;
  const fails = event === "PostToolUseFailure";
  // A command that only reads needs no permission.
  const plain = event === "PermissionRequest" ? "touch *" : undefined;
  const fitting = offered.flatMap((name) => {
    const rule = (condition && parseRule(condition).content) || (name === "Bash" ? plain : undefined);
    const input = Object.hasOwn(makers, name) ? makers[name]?.({ ...ground, rule, fails }) : undefined;
    if (!input) return [];
    const trigger = { ...ground, event, tool: name, input, cwd: ground.project };
    return selectHooks(trigger, [hook]).some(({ fires }) => fires !== false) ? tool(name, input) : [];
  });
  const everyday = fitting.filter(({ name }) => everydayTools.includes(name));
  const isOneEnough = fails || event === "PermissionRequest" || everyday.length === 0;
  return isOneEnough ? [...everyday, ...fitting].slice(0, 1) : everyday;
}
