/*
 * Every pattern must take linear time: a repetition is either bounded, or cannot fail once it has begun.
 * None may match `[redacted]` as a secret's value, so that redacting twice changes nothing.
 */
const raw = String.raw;

/** Credentials that can be told by their shape alone. */
export const tokenShapes = {
  "Anthropic key": /sk-ant-[\w-]{8,}/,
  "OpenAI key": /sk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{16,}|[A-Za-z\d]{20,})/,
  "GitHub token": /gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,}/,
  "GitLab token": /gl(?:pat|ptt|rt|dt)-[\w-]{16,}/,
  "AWS key id": /A[KS]IA[A-Z\d]{16}\b/,
  "Google key": /AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}/,
  "Slack token": /x(?:ox[abeoprs]|app)-[A-Za-z\d-]{10,}/,
  "Stripe key": /[sr]k_(?:live|test)_[A-Za-z\d]{10,}|whsec_[A-Za-z\d]{20,}/,
  "npm token": /npm_[A-Za-z\d]{30,}/,
  "PyPI token": /pypi-AgE[\w-]{20,}/,
  "Hugging Face token": /hf_[A-Za-z\d]{30,}/,
  "Groq or xAI key": /(?:gsk_|xai-)[A-Za-z\d]{40,}/,
  "SendGrid key": /SG\.[\w-]{16,32}\.[\w-]{30,}/,
  "DigitalOcean token": /do[opr]_v1_[a-f\d]{40,}/,
  "Docker token": /dckr_pat_[\w-]{20,}/,
  "Vault token": /hv[sb]\.[\w-]{24,}/,
  JWT: /eyJ[\w-]{8,2048}\.[\w-]{8,16384}\.[\w-]*/,
};

const anyShape = Object.values(tokenShapes)
  .map(({ source }) => source)
  .join("|");

/** How a secret's name ends. `tokens`, `PASSWORD_FILE` and `PWD` are not such names. */
export const secretName = raw`(?:pass(?:word|wd|phrase)|[_-]p(?:ass|wd)(?<!old_pwd|first.pass|second.pass)|secret|token|credentials?|(?:api|access|secret|private|signing|encryption|master|account|license|auth)[_-]?key|_auth)(?:[_-]?(?:key|base|value|prod|production|staging|dev|test|live|\d{1,2})){0,2}`;

/** A value that stands for a secret and is none: a variable, a template, a placeholder. */
export const reference = raw`\$(?:[{(]|[A-Za-z_]{1,64}\d?(?![\w$!#%^*]))|\{\{|\{[\w.]{1,64}\}|<[\w -]{1,64}>|\[redacted\]`;

const keyword = raw`(?:true|false|null|nil|none|undefined|string|str|number|int|bool|boolean|any|await|new)(?![\w@!#$%^*+/-])`;
const expression = raw`[a-z_][a-z_.?]{0,80}[(\[<]|[a-z_]{1,40}\??\.[a-z_.?]{1,80}(?![\w@!#$%^*+/-])`;

/** A quote as it stands in text, or in JSON within JSON. */
const quote = raw`\\{0,7}["']`;
const lineEnd = raw`(?=[ \t]{0,8}(?:$|[\r\n#"']|\\{1,7}[nr"]))`;
const word = raw`(?!${reference}|${keyword}|${expression}|[=>{[(|])[^\s"'\x60\\]`;
const bare = raw`${word}(?:[^\s"'\x60\\&;,)]|[&;,)](?![\s"'\x60\\&;,)]|$|[\w-]{1,40}=)){0,4096}`;
/** Ends at the quote that opened it, escaped as that one was, or else with the line. */
const quoted = raw`(?!${reference}|[\s,;)]{0,2}(?:$|\n))(?:(?!\k<quote>)(?:\\[^\n]|[^\n])){1,4096}`;

/** Matches `mark` where `word` stands before it. A mark is found several times faster than a word. */
const after = (word: string, mark: string) => `(?:${mark})(?<=(?:${word})(?:${mark}))`;

const named = `${secretName}(?:${quote})?`;
const assigned = after(raw`${named}\]?[ \t]{0,16}`, ":=|=>|[:=]");
const setting = raw`${after(named, ":")}[ \t]{1,16}|${after(raw`${named}[ \t]{1,16}`, "=")}[ \t]{0,16}`;

/** Secrets that are told by what comes before them. The first group is that, and is kept. */
export const secretContexts = {
  "private key":
    /()-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----BEGIN )[\s\S]){0,16384}?-----END [A-Z\d ]{1,48}-----|(?=\s|\\+[rn]|[A-Za-z\d+/]{16})[\s\S]*)/,
  "password in a URL": new RegExp(
    raw`(://[^\s:/"']{0,128}:)(?!${reference}|\d{1,5}[,;?#])[^\s/"\\]{1,256}(?=@)`,
  ),
  "webhook URL": /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{20,}/,
  "password of curl": new RegExp(
    raw`(curl [^\n]{0,200}? (?:-u ?|--user[ =])["']?[\w.@-]{0,64}:)(?!${reference})[^\s"'\\]{1,256}`,
  ),
  "Authorization header": new RegExp(
    raw`(authorization(?:${quote})?\]? ?[:=] ?(?:${quote})?(?:(?:bearer|basic|token|apikey) |(?=[\w.~+/=-]{16})))[\w.~+/=-]{4,}`,
    "i",
  ),
  "bearer token": /([Bb]earer )(?=[\w.~+/-]{0,64}\d|[\w.~+/-]{24})[\w.~+/=-]{8,}/,
  cookie: new RegExp(raw`(cookie: )[\w.-]{1,64}=(?!${reference})[^\n"'\\]{8,}`, "i"),
  "quoted value": new RegExp(
    raw`((?:${assigned}[ \t]{0,16}|--[a-z-]{0,40}?${secretName} )(?<quote>${quote}))${quoted}`,
    "i",
  ),
  assignment: new RegExp(raw`(${after(`(${secretName})`, "=")})(?!\2[,)])${bare}`, "i"),
  flag: new RegExp(
    raw`(--(?!no-)[a-z-]{0,32}?${secretName} )(?!-|(?:to|is|or|and|flag|option) )${bare}`,
    "i",
  ),
  // Prose and code also put a word after `token:` or `token =`. A setting's value has a digit, or ends its line.
  "YAML or INI value": new RegExp(
    raw`(${setting})(?:(?=[^\s\d]{0,64}\d)(?=\S{6})${bare}|(?<!token = )${word}[^\s"'\x60\\,;(){}]{3,256}${lineEnd})`,
    "i",
  ),
};

/** A token starts a word, or follows an escape such as `\n` in JSON text. */
const shapes = new RegExp(raw`()(?<![\w-](?<!\\[nrt]|%3D|%20))(?:${anyShape})`);

export const secretPatterns = [...Object.values(secretContexts), shapes].map(
  (pattern) => new RegExp(pattern, `${pattern.flags}g`),
);

/** Text without any of these holds no secret, which spares most strings every pattern. */
export const cues = [
  new RegExp(
    [
      after(raw`(?:${secretName}|authorization|cookie)[\\"'\] \t]{0,25}`, "[:=]"),
      raw`://[^\s/]{1,400}@`,
      `--(?:[a-z-]{0,40}?${secretName} |user|-begin )`,
      `${after(" ", "-")}u`,
      after("services|webhooks", "/"),
      after(
        "[sr]k|gh[pousr]|pat|gl(?:ptt|rt|dt)|ya29|gocspx|xox.|xapp|whsec|npm|pypi|hf|xai|sg|_v1|hv[sb]",
        "[-_.]",
      ),
    ].join("|"),
    "i",
  ),
  /earer |A[KS]IA|AIza|eyJ/,
];
