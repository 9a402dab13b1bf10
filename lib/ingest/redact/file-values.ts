import { isSecretFile, type Origin } from "./secret-files";
import { REDACTED, type Span, spanOf } from "./spans";
import { isStandIn, looksGenerated } from "./values";

/* In a file that exists to hold secrets every value is taken for one. Names, comments and layout stay. */

/** A line's number, or its mark in a diff. */
const PREFIX = /^\uFEFF?(?: {0,8}\d{1,7}(?:[→\t]|[:-](?=[A-Za-z_#\s"]))|[+<>-](?!-))?\s*/;
const LAYOUT = /^(?:[\s{}[\],-]*|\[[\w .:"-]+\]|-{5}[A-Z ]+-{5}|\\ No newline.*|@@ .*)$/;
const VARIABLE = /^(?:#\s*)?(?:export )?[A-Za-z_][\w.-]*=(?<secret>.*)/d;
const SETTING =
  /^(?:- |export |set )?(?<name>"[^"]{1,200}"|[\w./@-]{1,200})\s*(?:=|:(?!\/\/))\s*(?<secret>.*)/d;
const JSON_VALUE = /"\s*:\s*"(?<secret>(?:[^"\\]|\\.){1,20000})"/dg;
const NETRC_VALUE = /\b(?:password|account)\s+(?<secret>"[^"]*"|\S+)/dg;
const PGPASS_VALUE = /^(?:(?:[^:\\]|\\.){1,256}:){4}(?<secret>.+)/d;

function* linesOf(text: string): Generator<{ line: string; offset: number }> {
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) yield { line, offset: index };
}

function valuesInLine(whole: string, lineOffset: number, { path, isWhole }: Origin): Span[] {
  const prefix = PREFIX.exec(whole)?.[0] ?? "";
  const [line, offset] = [whole.slice(prefix.length).trimEnd(), lineOffset + prefix.length];
  const found = (...matches: (RegExpExecArray | null)[]) =>
    matches.flatMap((match) => (match && isValue(match.groups?.secret ?? "") ? spanOf(match, offset) : []));

  if (LAYOUT.test(line)) return [];
  if (line.startsWith("#")) return found(VARIABLE.exec(line));
  if (path.endsWith("netrc") && /^(?:machine|default|login|password|account)\b/.test(line))
    return found(...line.matchAll(NETRC_VALUE));
  if (path.includes("pgpass") && PGPASS_VALUE.test(line)) return found(PGPASS_VALUE.exec(line));
  if (/^[{["]/.test(line) && /"\s*:/.test(line))
    return isWhole || path.endsWith(".json") ? found(...line.matchAll(JSON_VALUE)) : [];
  if (!isWhole) {
    const isSetting = /^\w+ = /.test(line) || looksGenerated(/^[\w-]+: (\S+)$/.exec(line)?.[1] ?? "");
    return found((isSetting ? SETTING : VARIABLE).exec(line));
  }

  const setting = SETTING.exec(line);
  // A line of base64 can end in `=`, and is no name.
  const isBase64 = /^[A-Za-z\d+/]+=+$/.test(line) && !/^[A-Z]+=$/.test(line);
  const name = setting?.groups?.name ?? "";
  if (
    setting &&
    !isBase64 &&
    !(/[a-z]/.test(name) && /\d/.test(name) && looksGenerated(name) && !/[._-]/.test(name))
  )
    return found(setting);
  return isValue(line) ? [{ start: offset, end: offset + line.length }] : [];
}

const isValue = (text: string) =>
  !/^(?:["']{2}|[{[|>][-+\]}]?)?$/.test(text) &&
  text.replace(/^["']|["']$/g, "") !== REDACTED &&
  !/^\[[^\]]*not stored\]$/.test(text);

export const findFileValues = (text: string, origin: Origin): Span[] =>
  [...linesOf(text)].flatMap(({ line, offset }) => valuesInLine(line, offset, origin));

/** The same in a command that writes such a file, by `echo`, `sed` or a here-document. */
export function findWrittenValues(command: string, path: string): Span[] {
  const pairs = command.matchAll(
    /(?:["'/|]|\\n|echo )(?:export )?[A-Za-z_]\w*=(?:\\?["'])?(?<secret>(?!\.\*)[^\s"'\\]+)/dg,
  );
  const documents = command.matchAll(
    /<<-? ?["']?(\w+)["']?[^\n]{0,200}\n(?<secret>[\s\S]*?)(?:\n\s{0,8}\1\b|$)/dg,
  );
  const echoed = command.matchAll(/\b(?:echo|printf) (?:-n )?["']?(?<secret>[^\s"'=>]{6,4096})["']? ?>/dg);
  return [
    ...[...pairs, ...echoed]
      .filter(({ groups }) => !isStandIn(groups?.secret ?? ""))
      .map((match) => spanOf(match)),
    ...[...documents].flatMap((match) => {
      const { start } = spanOf(match);
      const opening = command.slice(command.lastIndexOf("\n", match.index) + 1, start);
      if (!opening.includes(path)) return [];
      return [...linesOf(match.groups?.secret ?? "")].flatMap(({ line, offset }) =>
        valuesInLine(line, start + offset, { path, isWhole: true }),
      );
    }),
  ];
}

const SECTION_CUE = /\.env|netrc|pgpass|\.pem|\.key|credentials|secrets?\.|\.kube|\.docker|Secret\b/;
const HEADING = /^(?:diff --git \S+ |\+\+\+ |==> )(\S+)/;
const DIFF_HEADER = /^(?:--- |index |(?:new|deleted) file )/;
const SEARCH_HIT = /^([^\s:]{1,300}?)(?::\d+:|-\d+-|:)/;
const DATA_BLOCK = /^([^A-Za-z]{0,40})(?:data|stringData)"?: ?\{?$/;

/** The same where a text itself says which lines are from such a file: a search, a diff, a Kubernetes Secret. */
export function findQuotedFileValues(text: string): Span[] {
  if (!SECTION_CUE.test(text)) return [];
  const isManifest = /\bkind"?: "?Secret\b/.test(text);
  let section: { path: string; isDiff: boolean } | undefined;
  let dataIndent: number | undefined;

  return [...linesOf(text)].flatMap(({ line, offset }) => {
    const heading = HEADING.exec(line)?.[1];
    if (heading)
      section = isSecretFile(heading) ? { path: heading, isDiff: !line.startsWith("=") } : undefined;
    if (heading || DIFF_HEADER.test(line)) return [];
    if (section?.isDiff && !/^[ +@\\-]/.test(line)) section = undefined;
    if (section) return valuesInLine(line, offset, { path: section.path, isWhole: section.isDiff });

    if (isManifest) {
      const indent = line.search(/[A-Za-z]/);
      if (dataIndent !== undefined && indent > dataIndent)
        return valuesInLine(line, offset, { path: "", isWhole: true });
      dataIndent = DATA_BLOCK.exec(line)?.[1]?.length;
    }

    const [hit = "", path = ""] = SEARCH_HIT.exec(line) ?? [];
    // With a space after the colon and no number before it, this is a sentence about the file.
    if (!isSecretFile(path) || (line[hit.length] === " " && hit === `${path}:`)) return [];
    return valuesInLine(line.slice(hit.length), offset + hit.length, { path, isWhole: !line.includes(" ") });
  });
}
