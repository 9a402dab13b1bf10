const raw = String.raw;

/** What stands between a secret's name and its value. */
export interface Link {
  /** Matches from the end of the name to the start of the value. */
  pattern: RegExp;
  /** What must come before the name. */
  after?: RegExp;
  /** The value has quotes (`quoted`), may lack them (`literal`), or is then perhaps an expression (`code`). */
  value: "quoted" | "literal" | "code";
  /** The same words are often something else, so the value must look more like a secret. */
  doubtful?: true;
  /** `§` is the secret. */
  sample: string;
}

const sticky = (source: string) => new RegExp(source, "iy");

const QUOTE = raw`\\{0,7}["'\x60]`;
const CLOSE = raw`(?:${QUOTE})?[\]}]?`;
const SPACE = raw`[ \t]{0,40}`;
/** A line break, and the next line's number, diff mark and indent. */
const BREAK = raw`(?:\r?\n|\\{1,4}n)(?: {0,8}\d{1,7}[→\t:-])?[+-]?[ \t]{0,40}`;
const GAP = raw`(?:[^a-z]|\\[nrt]){1,80}?`;
const IS = raw`(?::=|=>|<-|[?|+]{0,2}=(?![=~])|:(?![:=]|-\S))`;
const VALUE_FIELD = raw`(?:parameter|string|secret)?value(?:${QUOTE})?${SPACE}[:=]${SPACE}`;
/** As in `--secret dbPassword …`, where the value comes after that. */
const ANOTHER_NAME = raw`[a-z_.-]{0,40}(?:password|secret|token|key) [^\s-]`;
const TYPE = raw`(?:[\w.&'*<>|?() ]{1,48}?|[\w. ]{0,24}\[[^\n]{0,80}?\](?: \| None)?)`;

export const links: Record<string, Link> = {
  assignment: {
    pattern: sticky(`${CLOSE}${SPACE}${IS}${SPACE}`),
    value: "code",
    sample: "DB_PASSWORD=§ ./run",
  },
  "value on the next line": {
    pattern: sticky(raw`${CLOSE}${SPACE}${IS}${SPACE}\(?${BREAK}`),
    value: "quoted",
    doubtful: true,
    sample: 'const apiKey =\n  "§";',
  },
  "YAML value on the next line": {
    pattern: sticky(raw`:${BREAK}(?<=  )(?=[^\s:]{1,500}(?:[\r\n]|$))`),
    value: "literal",
    doubtful: true,
    sample: "password:\n  §\nuser: me",
  },
  "YAML block": {
    pattern: sticky(`${CLOSE}: [|>][+-]?${BREAK}`),
    value: "literal",
    doubtful: true,
    sample: "password: |\n  §\nuser: me",
  },
  "typed assignment": {
    pattern: sticky(
      raw`(?:[?!]?${SPACE}:${TYPE}|\[\d{0,4}\]| \{ get;[a-z; ]{0,24}\}| (?:as )?(?:string|text|n?varchar2?\(\d+\)))${SPACE}:?=${SPACE}`,
    ),
    value: "quoted",
    sample: 'password: str = "§"',
  },
  "wrapped in a call": {
    pattern: sticky(
      raw`${CLOSE}(?:${SPACE}:${TYPE})?${SPACE}${IS}${SPACE}(?:(?:new )?[\w.:[\]]{1,40}[(\[] ?(?:default ?= ?)?|\[){1,3}`,
    ),
    value: "quoted",
    doubtful: true,
    sample: 'let password = String::from("§");',
  },
  "fallback or comparison": {
    pattern: sticky(raw`${CLOSE}\)?${SPACE}(?:\|\||\?\?|\?:|or|[!=]==?|\.equals\(|\.unwrap_or\()${SPACE}`),
    value: "quoted",
    doubtful: true,
    sample: 'process.env.JWT_SECRET || "§"',
  },
  "default in a template": {
    pattern: sticky(":[-=]?"),
    after: /\$\{$/,
    value: "literal",
    sample: "$".concat("{DB_PASSWORD:-§}"),
  },
  definition: {
    pattern: sticky(`${QUOTE}${SPACE},${SPACE}`),
    after: /(?:define|(?:set|put|add)\w{0,20}|env|environ\.get|ENV\.fetch)\( ?\\*["']$/i,
    value: "quoted",
    sample: "define('DB_PASSWORD', '§');",
  },
  macro: {
    pattern: sticky(SPACE),
    after: /#define +$/,
    value: "quoted",
    sample: '#define WIFI_PASSWORD "§"',
  },
  "next argument": {
    pattern: sticky(`(?:${QUOTE})?${SPACE},${SPACE}(?:${BREAK})?(?:default ?[=:] ?)?`),
    after: /["':]$/,
    value: "quoted",
    doubtful: true,
    sample: 'page.fill("password", "§")',
  },
  setter: {
    pattern: sticky(raw`\(${SPACE}`),
    value: "quoted",
    doubtful: true,
    sample: 'source.setPassword("§");',
  },
  "value field": {
    pattern: sticky(`${GAP}(?:type${GAP}[a-z]{1,20}${GAP})?${VALUE_FIELD}`),
    after: /(?:name|key)\\*["']?[ \t]*[:=][ \t]*\\*["']?$/i,
    value: "literal",
    sample: '- name: DB_PASSWORD\n  value: "§"',
  },
  "value field, some lines on": {
    pattern: sticky(
      raw`${CLOSE}[:,]?(?: ?\{)?(?:${BREAK}"?(?!name|key)\w{1,24}"?:[^\n]{1,120}){0,3}${BREAK}"?(?:value|default)"?: `,
    ),
    value: "literal",
    doubtful: true,
    sample: "DBPassword:\n  Type: String\n  Default: §",
  },
  "value field, changed in a diff": {
    pattern: sticky(raw`${GAP}${VALUE_FIELD}[^\n]{1,200}\n\+${SPACE}${VALUE_FIELD}`),
    value: "literal",
    sample: "  - name: DB_PASSWORD\n-   value: $OLD\n+   value: §",
  },
  "default of a variable": {
    pattern: sticky(raw`${QUOTE} \{[^{}]{0,240}?\bdefault${SPACE}=${SPACE}`),
    value: "quoted",
    sample: 'variable "db_password" {\n  type = string\n  default = "§"\n}',
  },
  "XML element": {
    pattern: sticky(raw`(?: [^<>\n]{1,120})?>(?:<!\[CDATA\[|${BREAK})?(?=[^<\n]{1,500}(?:${BREAK})?</)`),
    after: /<(?:\w+:)?$/,
    value: "literal",
    sample: "<password>§</password>",
  },
  "XML element with a value attribute": {
    pattern: sticky(raw`(?: [^<>\n]{1,120}?)? value=`),
    after: /<(?:\w+:)?$/,
    value: "quoted",
    sample: '<Password value="§"/>',
  },
  "XML element that names another": {
    pattern: sticky(
      raw`(?:${QUOTE}(?: [^<>\n]{1,80})?>(?:(?:${BREAK})?<value>)?|</\w{1,12}>${SPACE}(?:${BREAK})?<(?:value|string)>)(?=[^<\n]{1,500}</)`,
    ),
    after: /(?:(?:name|key)=\\*["']|<(?:name|key)>)$/i,
    value: "literal",
    sample: "<key>ApiKey</key>\n<string>§</string>",
  },
  flag: {
    pattern: sticky(
      raw`[ \t]{1,8}(?!-|(?:to|is|or|and|in|for|with|flags?|options?|arguments?)\b|${ANOTHER_NAME})`,
    ),
    after: /(?:^|[\s"'[])--?$/,
    value: "literal",
    sample: "run --client-secret § --verbose",
  },
  "command that sets it": {
    pattern: sticky(raw`(?:${QUOTE})?[ \t]{1,16}(?:--?(?:body|value|b)[ =])?(?![-=<|>&]|${ANOTHER_NAME})`),
    after:
      /(?:\bENV|\bARG|[Ss]et[Ee]nv|setx|set -[gxU]+|(?:config|configure|secrets?|variable|CONFIG)[ :](?:set|SET)(?: --\w+)?|git config(?: --\w+)?|--name) +["']?[\w/.:-]{0,30}$/,
    value: "literal",
    sample: "aws configure set aws_secret_access_key §",
  },
  "sentence or table": {
    pattern: sticky(
      raw`(?:${QUOTE})?(?:\*\*:|:\*\*| (?:for \S{1,40} |for the \S{1,40} )?(?:is|was|to|is now|will be):?|${SPACE}(?:\||<<<))?[ \t]{1,40}(?![a-f\d]{40}\b|[a-f\d]{8}-[a-f\d]{4}-)`,
    ),
    value: "code",
    doubtful: true,
    sample: "the admin password is § for now",
  },
};
