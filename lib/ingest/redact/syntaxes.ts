import { type Span, spanOf } from "./spans";
import { isStandIn } from "./values";

const raw = String.raw;

interface Syntax {
  /** A text without this is not searched, which spares most texts most patterns. */
  cue: string;
  /** Its group `secret` is what goes. Every repetition that can be tried twice has a bound. */
  pattern: string;
  /** `§` is the secret. */
  sample: string;
}

const QUOTE = raw`\\{0,7}["']`;
/** A shell word: what is within its quotes, or else all of it. */
const WORD = raw`(?:${QUOTE})?(?<secret>(?<=')[^'\n]{1,256}(?=')|(?<=")(?:[^"\\\n]|\\[^"\\n]){1,256}(?=\\*")|(?<!["'])[^\s"'\x60\\<>|&;-][^\s"'\x60\\]{0,256})`;
/** The rest of one command, up to some flag. */
const THEN = raw`\b(?:[^\n|;&]|(?<=\\)\n){0,240}?[ \t]`;

/** A program that takes a password after one of its own flags. */
const flagOf = (programs: string, flag: string, sample: string): Syntax => ({
  cue: programs,
  pattern: raw`\b(?:${programs})${THEN}(?:${flag})${WORD}`,
  sample,
});

/** Secrets that a protocol or a tool has a place for. */
export const syntaxes: Record<string, Syntax> = {
  "password in a URL": {
    cue: "://",
    pattern: raw`://[^\s:/"']{0,128}:(?!\d{1,5}(?:[,;?#]|/(?:[^\s@]{0,200}[/=])?@|/[a-z._~/-]{0,200}[@?]))(?<secret>[^\s/"\\]{1,256}|[^\s"\\@]{1,256})@(?=[\w[$/{-])`,
    sample: "psql postgres://app:§@db:5432/shop",
  },
  "token in a URL": {
    cue: "://",
    pattern: raw`https?://(?<secret>(?=[\w-]{0,64}\d|[a-zA-Z]{20})[\w-]{15,256})(?::x-oauth-basic|:)?@`,
    sample: "git clone https://§@git.example/shop.git",
  },
  "password in a connection string": {
    cue: raw`@tcp\(|sqlplus|jdbc:oracle`,
    pattern: raw`(?:\bsqlplus (?:-\w+ )?\w{1,64}/|oracle:thin:\w{1,64}/|\w:(?=[^\s@]{1,128}@tcp\())(?<secret>[^\s@"']{1,128})`,
    sample: "app:§@tcp(db:3306)/shop",
  },
  "signed link": {
    cue: "sig=|ignature=|code=",
    pattern: raw`(?:[?&;]|\\u0026)(?:sig|(?:X-Amz-|X-Goog-)?[Ss]ignature|code(?==[^&\s]{20}))=(?<secret>[\w%+/=.~-]{8,2048})`,
    sample: "https://x.blob.core.windows.net/a?sv=2024&sig=§&sp=r",
  },
  "webhook URL": {
    cue: raw`hooks\.|[/.]webhook|telegram`,
    pattern: raw`(?:hooks\.slack\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/webhooks/|webhook\.office\.com/webhookb2/|hooks\.zapier\.com/hooks/catch/|api\.telegram\.org/bot)(?<secret>[\w/+@:-]{16,512})`,
    sample: "https://hooks.slack.com/services/§ ok",
  },
  "Authorization header": {
    cue: "uthorization|UTHORIZATION",
    pattern: raw`(?:uthorization|UTHORIZATION)(?:${QUOTE})?\]? ?(?:[:=,]|=>) ?(?:${QUOTE})?(?:[Bb]earer|[Bb]asic|[Tt]oken|Api-?[Kk]ey|Bot|Key|SSWS|OAuth|NTLM|Negotiate) (?![a-z]{1,12}\b(?![=+/-]))(?<secret>[\w.~+/=:|-]{4,8192})`,
    sample: '-H "Authorization: Basic §" -v',
  },
  "bearer token": {
    cue: "earer ",
    pattern: raw`[Bb]earer (?=[\w.~+/-]{0,64}\d|[\w.~+/-]{24})(?<secret>[\w.~+/=|-]{8,8192})`,
    sample: "send Bearer § along",
  },
  cookie: {
    cue: "ookie",
    pattern: raw`(?:[Cc]ookie(?:${QUOTE})?: |--cookie )(?:${QUOTE})?[\w.-]{1,64}=(?<secret>[^\n"'\\]{8,8192})`,
    sample: "-H 'Cookie: sid=§' -v",
  },
  "session cookie": {
    cue: "_session=|SESSID=|SESSIONID=|sessionid=",
    pattern: raw`(?:[a-z]_session|PHPSESSID|JSESSIONID|\bsessionid)=(?<secret>(?=[A-Za-z]{0,24}\d)[A-Za-z\d%]{20,2048})`,
    sample: "PHPSESSID=§; path=/",
  },
  "user and password": {
    cue: "curl|http ",
    pattern: raw`\b(?:curl${THEN}(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])|http${THEN}(?:-a|--auth) )(?:${QUOTE})?[\w.@$-]{0,64}:(?<secret>[^\s"'\\]{1,256})`,
    sample: "curl -s -u admin:§ localhost",
  },
  "key as the user": {
    cue: "curl",
    pattern: raw`\bcurl${THEN}(?:-u|--user) (?:${QUOTE})?(?<secret>[\w-]{16,256}):(?![^\s"'\\])`,
    sample: "curl -u §: localhost",
  },
  "user%password": {
    cue: "smbclient|rpcclient",
    pattern: raw`\b(?:smb|rpc)client${THEN}-U ?["']?[\w.\\/@-]{1,64}%(?<secret>[^\s"']{1,256})`,
    sample: "smbclient //files/share -U me%§",
  },
  "-p with no space": flagOf(raw`mysql\w{0,8}|mariadb|7za?|unrar|rar a`, "-p", "mysql -u root -p§ shop"),
  sshpass: { cue: "sshpass", pattern: `sshpass (?:-v )?-p ?${WORD}`, sample: "sshpass -p § ssh host" },
  "-p": flagOf(
    raw`(?:docker|podman|buildah|skopeo|oras|registry|cosign|crane|nerdctl|az|oc|cf) login|mongo(?:sh|dump|restore|export|import)?(?= -| \\{0,7}["']?mongodb)|cqlsh|twine upload|cypher-shell|useradd|usermod`,
    "-p[ =]",
    "docker login -u me -p § registry",
  ),
  "-P": flagOf("sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip", "-P ?", "sqlcmd -S db -U sa -P §"),
  "-a": flagOf("redis-cli|valkey-cli", "-a |AUTH ", "redis-cli -h cache -a § ping"),
  "-w": flagOf(
    raw`ldap(?:search|add|modify|delete|whoami|passwd)|add-(?:generic|internet)-password`,
    "-w ",
    "ldapsearch -x -D cn=admin -w §",
  ),
  "ssh-keygen": flagOf("ssh-keygen", "-[NP] ", "ssh-keygen -t ed25519 -N § -f deploy"),
  openssl: flagOf("openssl", "-pass(?:in|out|word)? pass:|-[kK] ", "openssl rsa -passin pass:§ -in a"),
  "password after the user": {
    cue: "htpasswd|rabbitmqctl|mysqladmin|wpa_passphrase|mc alias|nmcli",
    pattern: raw`\b(?:htpasswd -(?=\w{0,4}b)(?:\w{0,4}n\w{0,4}|\w{1,5} \S{1,200}) \S{1,64}|rabbitmqctl (?:add_user|change_password) \S{1,64}|(?:mysqladmin|nmcli)${THEN}password|wpa_passphrase \S{1,64}|mc alias set(?: \S{1,200}){3}) ${WORD}`,
    sample: "htpasswd -b .htpasswd me §",
  },
  "secret as a command's argument": {
    cue: "vault login|SecureString|net user|lftp|AUTH ",
    pattern: raw`(?:vault login (?:token=)?(?![\w-]{1,20}=)|ConvertTo-SecureString (?:-String |-AsPlainText )?|net user \S{1,64} (?!/)|lftp -u [\w.@-]{1,64},|(?<![^\n>] )\bAUTH (?:[a-z]{1,32} )?(?=\w{0,32}\d))${WORD}`,
    sample: 'ConvertTo-SecureString "§" -AsPlainText',
  },
  "value for a store of secrets": {
    cue: "secret generic|secrets? set|SecureString",
    pattern: raw`(?:--from-literal[= ]["']?[\w.-]{1,64}=(?<=secret generic[^;&|]{1,1000})|(?:secret set|--type SecureString)${THEN}(?:--value|--body|-b)[ =]|--value[ =](?=[^\n|;&]{1,400}--type SecureString)|[ \t][A-Z]\w{0,64}=(?<=secrets set[^\n;&|]{1,1000}))${WORD}`,
    sample: "kubectl create secret generic pay --from-literal=stripe=§",
  },
  "value before its name": {
    cue: raw`value\W`,
    pattern: raw`\bvalue"?(?:=|: )"?(?<secret>[^\s"]{1,256})"?(?:,? |,?\r?\n[ \t]{1,40})"?(?:name|key)"?(?:=|: )"?[\w.]{0,64}(?:PASSWORD|[Pp]assword|SECRET|[Ss]ecret|TOKEN|_KEY|ApiKey)\b`,
    sample: '<add value="§" key="ApiSecret"/>',
  },
  "key of a signature": {
    cue: raw`jwt\.|createHmac`,
    pattern: raw`(?:jwt\.(?:sign|verify|encode|decode)|createHmac)\((?:\{[^{}\n]{0,200}\}|[^,{}()\n]{1,80}), ?(?=${QUOTE})${WORD}`,
    sample: 'jwt.sign({ id, role }, "§")',
  },
  "piped to a login": {
    cue: "-stdin|sudo -S|chpasswd|--with-token|secrets? [cspv]",
    pattern: raw`\b(?:echo|printf) (?:-n )?(?:${QUOTE})?(?:\w{1,32}:)?(?<secret>[^\s"'\\|]{1,256})(?:${QUOTE})? ?\|[^\n|]{0,200}?(?:-stdin|sudo -S|chpasswd|--with-token|secrets? (?:create|set|put|versions))`,
    sample: "echo '§' | docker login --password-stdin",
  },
  SQL: {
    cue: "IDENTIFIED|identified|PASSWORD|password ",
    pattern: raw`(?:(?:IDENTIFIED|identified)(?: (?:WITH|with) \w{1,40})? (?:BY|by|AS)|(?:USER|ROLE|LOGIN|user|role) [^\n;]{1,120}? (?:PASSWORD|password)|(?:WITH|ENCRYPTED) PASSWORD|SET PASSWORD[^\n=]{0,80}=|PASSWORD(?=\()) ?\(?(?=${QUOTE})${WORD}`,
    sample: "CREATE USER app IDENTIFIED BY '§';",
  },
  "SQL without quotes": {
    cue: "IDENTIFIED BY",
    pattern: raw`IDENTIFIED BY (?!PASSWORD|RANDOM)(?<secret>\w[^\s;"']{2,128})`,
    sample: "ALTER USER app IDENTIFIED BY §;",
  },
  "login in a program": {
    cue: raw`\.login\(|Auth\(|Credentials?\(|auth ?= ?\(|getConnection\(`,
    pattern: raw`(?:\.login|Auth|Credentials?|auth ?= ?|getConnection(?=\([^,\n]{1,200},))\((?:[^,()\n]{1,200}, ?){1,2}?(?=${QUOTE})${WORD}(?=${QUOTE}\))`,
    sample: 'requests.get(url, auth=("me", "§"))',
  },
  ".netrc": {
    cue: "login ",
    pattern: raw`\b(?:machine \S{1,128}|default)\s{1,16}login \S{1,128}\s{1,16}password (?<secret>[^\s"'\\]{1,256})`,
    sample: "machine git.example login me password §",
  },
  ".pgpass": {
    cue: raw`:[56]43\d:`,
    pattern: raw`[\w*]:[56]43\d:[\w*-]{1,64}:[\w*.@-]{1,64}:(?<secret>[^\s"'\\]{1,256})`,
    sample: "db.internal:5432:shop:app:§",
  },
  "private part of a JSON web key": {
    cue: raw`"kty\\{0,7}"`,
    pattern: raw`"(?:[dpqk]|d[pq]|qi)${QUOTE}: ?${QUOTE}(?<secret>[\w-]{16,2048})`,
    sample: '{"kty": "EC", "d": "§"}',
  },
};

const compiled = Object.values(syntaxes).map(({ cue, pattern }) => ({
  cue: new RegExp(cue),
  pattern: new RegExp(pattern, "dg"),
}));
const anyCue = new RegExp(compiled.map(({ cue }) => cue.source).join("|"));

export function findBySyntax(text: string): Span[] {
  if (!anyCue.test(text)) return [];
  return compiled
    .flatMap(({ cue, pattern }) => (cue.test(text) ? [...text.matchAll(pattern)] : []))
    .filter((match) => !isStandIn(match.groups?.secret ?? ""))
    .map((match) => spanOf(match));
}
