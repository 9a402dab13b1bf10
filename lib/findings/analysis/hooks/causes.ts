import {
  complaintOf,
  crashLine,
  mentions,
  missingModule,
  missingProgram,
  syntaxError,
  unfetchedPackages,
} from "@/domain/hooks/complaint";
import { baseName, oneLine, relativeTo } from "@/domain/text/format";
import { traitsOf } from "@/lib/claude/dispatch/events";
import type { Remedy } from "./advice";
import type { FaultyHook } from "./failures";

/** Why a hook failed. */
export interface Cause {
  /** Follows "failed: ". */
  text: string;
  remedy: Remedy;
  /** The same for all the hooks that one step would mend. */
  shared?: string;
  /** It would have failed on any input. */
  anyInput?: boolean;
  /** It lies in the machine or the project, so it is the user's to mend, whoever wrote the hook. */
  isLocal?: boolean;
  /** A scan has seen it gone. */
  isMended?: boolean;
  /** The file that could not be started. "" for the hook's script, whichever that is. */
  unstarted?: string;
}

type Reader = (faulty: FaultyHook, said: string, home?: string) => Cause | undefined;

const noServer: Reader = ({ last: { data }, command }, said) => {
  if (data.via !== "http") return undefined;
  const isDown = /ECONNREFUSED|ENOTFOUND/.test(said);
  return {
    text: isDown ? `no server answered (${oneLine(said, 80)})` : oneLine(said, 120),
    remedy: isDown
      ? { label: "Start its server", detail: "Or correct the hook's URL, or remove the hook." }
      : { label: "Look at its server's log", detail: "The server must answer with a 2xx status." },
    shared: isDown ? `server ${/^\w+:\/\/[^/]+/.exec(command)?.[0] ?? said}` : undefined,
    anyInput: isDown,
    isLocal: true,
  };
};

const lineEndings: Reader = (_, said) => {
  if (
    !/(?:\r|\\r|\^M)['’]?: (?:bad interpreter|No such file|not found|command not found|invalid option)/.test(
      said,
    )
  )
    return undefined;
  const detail = "Convert the script to LF, as `perl -pi -e 's/\\r$//' FILE` does.";
  return {
    text: "its script has Windows line endings (CRLF)",
    remedy: { label: "Convert it to LF", detail },
    unstarted: "",
    anyInput: true,
  };
};

/** Whichever program was handed the first half of the path complains of that. */
const splitPath: Reader = ({ session, definition, last, command }, said, home) => {
  const folders = {
    CLAUDE_PROJECT_DIR: session.project,
    CLAUDE_PLUGIN_ROOT: definition?.plugin?.root ?? last.data.pluginRoot,
    HOME: home,
  };
  const split = Object.entries(folders).filter(([, folder]) => {
    const [, head] = /^(\S+)\s/.exec(folder ?? "") ?? [];
    const sequels = head ? said.split(head).slice(1) : [];
    return sequels.some((sequel) => /^(?:[:'’`\n]|$)/.test(sequel));
  });
  const [variable, folder] = split.find(([name]) => command.includes(name)) ?? split[0] ?? [];
  if (!variable) return undefined;
  const spaced = folder?.split("/").find((name) => /\s/.test(name));
  return {
    text: `$${variable} has no quotes around it, so the shell splits it at the space in "${spaced}"`,
    remedy: {
      label: "Quote the variable",
      detail: `Write "$${variable}" wherever a command or its script has it. In JSON that is \\"$${variable}\\".`,
    },
    shared: `unquoted ${variable} ${definition?.plugin?.name}`,
    anyInput: command.includes(variable),
  };
};

const noRunBit: Reader = ({ last, command }, said) => {
  const [, before, after] = /: ([^:\n]+): Permission denied|: permission denied: (.+)/.exec(said) ?? [];
  const path = before ?? after;
  if (!path || last.data.exitCode !== 126) return undefined;
  return {
    text: `${path} is not executable (permission denied)`,
    remedy: { label: "Set its run bit", detail: `Run chmod +x on ${path}.` },
    shared: `denied ${path}`,
    unstarted: path,
    anyInput: mentions(command, path),
  };
};

const isFile = (name: string) => /\/|\.(?:sh|py|[cm]?[jt]s)$/.test(name);

const noFile = (path: string, { command }: FaultyHook): Cause => ({
  text: `${path} was not found`,
  remedy: {
    label: `Put ${baseName(path)} in place`,
    detail:
      'Or correct the path: hooks run in the session\'s current folder, so begin it with "$CLAUDE_PROJECT_DIR".',
  },
  shared: `file ${path}`,
  unstarted: path,
  // A relative path is lost only while the session is in another folder.
  anyInput: path.startsWith("/") && mentions(command, path),
});

const noProgram: Reader = (faulty, said) => {
  const { last, command, script } = faulty;
  const program = missingProgram(last.data);
  if (!program) return undefined;
  if (isFile(program)) return noFile(program, faulty);
  const isInterpreter = /\benv: /.test(said) || command.startsWith(`${program} `);
  return {
    text: `${program} was not found`,
    remedy: {
      label: `Install ${program}`,
      detail: "If it is installed, give its full path: hooks get the PATH that Claude Code was started with.",
    },
    shared: `program ${program}`,
    // Hooks read their input with jq, before all else.
    anyInput: isInterpreter || program === "jq",
    isLocal: true,
    isMended: script?.lack?.what === program && (script.lack.suppliedAt ?? 0) > +last.at,
  };
};

const noModule: Reader = (faulty) => {
  const { language, module } = missingModule(faulty.last.data) ?? {};
  if (!module) return undefined;
  if (/^[./]/.test(module)) return { ...noFile(module, faulty), anyInput: true };
  return {
    text: `the ${language} module ${module} was not found (“${oneLine(crashLine(faulty.last.data) ?? complaintOf(faulty.last.data), 120)}”)`,
    remedy: {
      label: `Install the package that has ${module}`,
      detail: `Install it for the ${language} that the hook runs, which may not be that of your shell.`,
    },
    shared: `module ${language} ${module}`,
    anyInput: true,
    isLocal: true,
  };
};

const noPackages: Reader = ({ last }, said) => {
  const why = unfetchedPackages(last.data);
  if (!why) return undefined;
  const runner = said.startsWith("npm") ? "npm" : "uv";
  return {
    text: `${runner} could not get the packages that it needs (“${oneLine(why, 120)}”)`,
    remedy: {
      label: `Let ${runner} get its packages`,
      detail:
        "Run the hook's command once in a terminal that can reach the registry, and mend what it reports.",
    },
    shared: `packages ${runner}`,
    anyInput: true,
    isLocal: true,
  };
};

const damagedState: Reader = ({ script, last, session }) => {
  const { what, damage, suppliedAt } = script?.lack ?? {};
  if (!what || !damage || (suppliedAt ?? Infinity) < +last.at) return undefined;
  const file = relativeTo(session.project, what);
  return {
    text: `its loop's state file, ${file}, is damaged: ${damage}`,
    remedy: { label: `Mend ${file}`, detail: "Or delete it, and start the loop again." },
    isLocal: true,
    isMended: suppliedAt !== null,
  };
};

const crash: Reader = ({ last, definition, command }, said) => {
  const unparsed = syntaxError(last.data);
  const shellError = /^.*(?:line |: )\d+: .*(?:unbound variable|parameter not set|Bad substitution).*/im.exec(
    said,
  );
  const line = unparsed ?? crashLine(last.data) ?? shellError?.[0];
  if (!line) return undefined;
  const isBashism =
    /: \d+: (?:Syntax error: (?:"\("|redirection) unexpected|set: Illegal option|Bad subst)/.test(line);
  return {
    text: `it crashed with “${oneLine(line, 160)}”`,
    remedy: isBashism
      ? { label: "Run it with bash", detail: "It uses bash's syntax, and was run by sh." }
      : { label: "Mend the error", detail: "The finding has the rest of what the hook said." },
    shared: `crash ${definition?.plugin?.name ?? command} ${line}`,
  };
};

function exitCodeOf({ last: { data }, command }: FaultyHook, said: string): Cause {
  const { exitCode, event, via, stdout = "" } = data;
  const words = oneLine(said || stdout, 120);
  const text = `${exitCode ? `it exited ${exitCode}` : "it ended in an error"} and said ${words ? `“${words}”` : "nothing"}`;
  const shared = command ? `exit ${command} ${text}` : undefined;
  if (!traitsOf(event)?.blockTo || via === "async") {
    const detail = "It can block nothing here, so have it exit 0 unless it is broken.";
    return { text, shared, remedy: { label: "Mend the hook", detail } };
  }
  const detail =
    "Only exit 2 blocks, with the reason on standard error. If it has no objection, it must exit 0: a script ends with the code of its last command.";
  return {
    text: `${text}, and only exit 2 blocks`,
    shared,
    remedy: { label: "If it means to refuse, exit 2", detail },
  };
}

/** The most telling first: a split path, for one, also reads as a missing file. */
const readers = [
  noServer,
  lineEndings,
  splitPath,
  noRunBit,
  noProgram,
  noModule,
  noPackages,
  damagedState,
  crash,
];

/** The shell says "not found" of a script with CRLF as well, so a look at the file is the better witness. */
export function causeOf(faulty: FaultyHook, home?: string): Cause {
  const { last, script, session } = faulty;
  const said = complaintOf(last.data);
  const cause = readers.map((read) => read(faulty, said, home)).find(Boolean) ?? exitCodeOf(faulty, said);
  const isItsScript =
    script?.path && cause.unstarted !== undefined && mentions(cause.unstarted || script.path, script.path);
  if (!isItsScript) return cause;
  const { problem, times } = script;
  if (!problem) return { ...cause, isMended: (times?.changed ?? 0) > +last.at };
  const text = problem.summary.replaceAll(`${session.project}/`, "").replace(/\.$/, "");
  return { ...cause, text, remedy: problem.fix };
}
