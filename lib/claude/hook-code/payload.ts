import { type Call, jqFilterOf, variablesIn, wordAfter } from "./shell";
import { lineAt, type Source } from "./sources";

/* Follows the payload from standard input to the fields that are taken from it. */

export interface Read {
  name: string;
  line: number;
}

const STDIN = /stdin|readFileSync\(\s*0\b|\bopen\(0\b|\binput\(\)|fileinput/i;
/** Code that is given in place, as to `python3 -c`. */
const inlineCodeOf = (call: Call) =>
  /^(?:node|bun|python[\d.]*|ruby|perl)$/.test(call.program)
    ? wordAfter(call, /^(?:-[cep]|--eval)$/)
    : undefined;

function takesInput(call: Call): boolean {
  const { program, args } = call;
  const operands = args.filter(({ text }) => !text.startsWith("-") && text !== "/dev/stdin");
  if (program === "cat") return operands.length === 0;
  if (/^(?:[ef]?grep|sed|awk)$/.test(program)) return operands.length === 1;
  return (
    /^(?:read|xargs|tee|mapfile)$/.test(program) ||
    jqFilterOf(call) !== undefined ||
    STDIN.test(inlineCodeOf(call) ?? "")
  );
}

export const readsStdin = ({ text, calls }: Source) =>
  calls
    ? text.includes("/dev/stdin") || calls.some((call) => !call.feed && takesInput(call))
    : STDIN.test(text);

const CAPTURE = /^"?\$\((?:(?:timeout \S+ )?cat(?: -)?|[^)]*\/dev\/stdin)(?: 2>| \|\||\))/;

/** The fields that are read from the top of the payload. */
export function fieldsRead({ text, calls }: Source): Read[] {
  if (!calls) return fieldsInProgram(text);
  const holders = [
    ...holdersIn(text, /\b(\w+)=([^\n;]*)/g, (value) => CAPTURE.test(value)),
    ...calls.flatMap(({ words, feed }) => (words[0]?.text === "read" && !feed && words.at(-1)?.text) || []),
  ];
  // Once the payload has been taken, what reads its own input is in a function or a loop that is given another.
  const hasPayload = ({ feed }: Call) =>
    feed ? variablesIn(feed).some((name) => holders.includes(name)) : holders.length === 0;
  return calls.filter(hasPayload).flatMap((call) => {
    // After a `|`, a filter is about something else.
    const [filter = ""] = (jqFilterOf(call) ?? "").split("|");
    const names = [
      ...Array.from(filter.matchAll(/(?<![\w\]).?"$])\.([A-Za-z_]\w*)/g), ([, name = ""]) => name),
      ...fieldsInProgram(inlineCodeOf(call) ?? "").map(({ name }) => name),
    ];
    return names.map((name) => ({ name, line: call.line }));
  });
}

const EMPTY = /^\s*(?:\{\s*\}|["']{2}|["']\{\}["']|None|null)?\s*$/;

/** The variables that are given the payload, and never anything else. */
function holdersIn(text: string, assignment: RegExp, isPayload: (value: string) => boolean): string[] {
  const all = Array.from(text.matchAll(assignment), ([, name = "", value = ""]) => ({ name, value }));
  const others = all.filter(({ value }) => !isPayload(value) && !EMPTY.test(value)).map(({ name }) => name);
  return all.flatMap(({ name, value }) => (isPayload(value) && !others.includes(name) ? name : []));
}

const ASSIGNMENT = /(?<![.\w])(\w+)(?:: *[\w.[\], <>|]+?)? *\+?= *(?![=>])([^\n;]*)/g;
const PARSE = String.raw`(?:json\.loads?|JSON\.parse)\(`;
/** `["name"]`, `.get("name"` or `.name`, but no method. */
const ACCESS = String.raw`(?:\??\.?\[["'](\w+)["']\]|\.get\(\s*["'](\w+)["']|\??\.(\w+)\b(?!\(| *=[^=]))`;

/** Python and JavaScript. */
function fieldsInProgram(text: string): Read[] {
  if (!STDIN.test(text)) return [];
  const gathered = /stdin\s*\.on\(\s*["']data["'][^+]{0,80}?(\w+) *\+=/.exec(text)?.[1];
  const raw = [...holdersIn(text, ASSIGNMENT, (value) => STDIN.test(value)), ...(gathered ? [gathered] : [])];
  const mentionsInput = (code: string) =>
    STDIN.test(code) || raw.some((name) => new RegExp(`\\(${name}\\b`).test(code));
  const isParsed = (value: string) => new RegExp(`^${PARSE}`).test(value) && mentionsInput(value);
  const holders = holdersIn(
    text,
    ASSIGNMENT,
    (value) => isParsed(value) && !/\)\s*(?:\[|\.get|\.\w+$)/.test(value),
  );

  const inPlace = String.raw`json\.load\(sys\.stdin\)|JSON\.parse\([^\n;]*?readFileSync\((?:0|["']/dev/stdin)[^)]*\)\)`;
  const payload = `(?:${[inPlace, ...holders.map((name) => `(?<![.\\w])${name}\\b`)].join("|")})`;
  const accessed = [...text.matchAll(new RegExp(payload + ACCESS, "g"))].map((match) => ({
    name: match.slice(1).join(""),
    line: lineAt(text, match.index),
  }));
  const unpacked = [...text.matchAll(/\{([\w\s,:="']+)\}\s*=\s*([^\n;]*)/g)]
    .filter(([, , value = ""]) => isParsed(value) || holders.includes(value.trim()))
    .flatMap(({ 1: names = "", index }) =>
      Array.from(names.matchAll(/(?:^|,)\s*(\w+)/g), ([, name = ""]) => ({
        name,
        line: lineAt(text, index),
      })),
    );
  return [...accessed, ...unpacked];
}
