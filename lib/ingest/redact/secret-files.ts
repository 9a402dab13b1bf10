/** Files that exist to hold secrets, each with a sample. */
export const secretFiles: Record<string, [path: RegExp, sample: string]> = {
  dotenv: [
    /\.env(?:rc|[._-][\w.-]*|\*)?(?<!\.(?:[cm]?[jt]s|py|md))|(?!process\.|meta\.)[\w*-]+\.env|\.dev\.vars|\.flaskenv/,
    "api/.env.local",
  ],
  key: [
    /[^/]*\.(?:pem|key|p8|ppk|pkcs8)|id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*|ssh_host_\w+_key/,
    "certs/server.pem",
  ],
  netrc: [/[._]netrc/, "~/.netrc"],
  pgpass: [/\.pgpass|pgpass\.conf/, "~/.pgpass"],
  logins: [
    /\.(?:git-credentials|htpasswd|my\.cnf|s3cfg|boto|vault[_-](?:token|pass\w*)(?:\.txt)?)|etc\/shadow/,
    ".git-credentials",
  ],
  Docker: [
    /\.docker\/config\.json|\.dockercfg|\.dockerconfigjson|run\/secrets\/[^/]+/,
    "~/.docker/config.json",
  ],
  Kubernetes: [/\.kube\/config|(?:[\w.-]*\.)?kubeconfig(?:\.ya?ml)?/, "~/.kube/config"],
  cloud: [
    /\.(?:aws|gem|cargo)\/credentials(?:\.toml)?|[\w.-]*credentials(?:\.tfrc)?\.json|gh\/hosts\.yml|(?:service[_-]account|client_secret)[\w.-]*\.json/,
    "~/.aws/credentials",
  ],
  secrets: [
    /\.secrets?|\.?secrets?\.(?:ya?ml|json|toml|ini|txt|properties|(?:auto\.)?tfvars)/,
    "config/secrets.yml",
  ],
};

const anyPath = Object.values(secretFiles).map(([{ source }]) => source);
const SECRET_FILE = new RegExp(`(?:^|/)(?:${anyPath.join("|")})$`);

export const isSecretFile = (path: string) => path.length < 1000 && SECRET_FILE.test(path);

/** A text that comes from a secret file: all of it, or some lines among others. */
export interface Origin {
  path: string;
  isWhole: boolean;
}

/** Programs that print nothing but what they are given. */
const PASSES_ON =
  /^(?:sudo )?(?:cat|bat|head|tail|less|more|nl|tac|grep|egrep|rg|sed|awk|cut|sort|uniq|tr|jq|yq|base64|xxd|strings)\b/;

const wordsIn = (command: string) => command.split(/[\s"'`<>|;&()=]+|(?<=HEAD|\w{7}):/);

export function originOfOutput(command: string): Origin | undefined {
  const path = wordsIn(command).find(isSecretFile);
  if (path === undefined) return undefined;
  const steps = command
    .replace(/2>\S+|'[^'\n]* [^'\n]*'/g, "")
    .split(/[|;&\n]+/)
    .map((step) => step.trim())
    .filter((step) => step !== "" && !step.startsWith("cd "));
  const isOtherFile = (word: string) => /\w\.[a-z]+$|^\.$|\/$/.test(word) && !isSecretFile(word);
  // A search for the file's name, as in `grep .env .gitignore`, prints no part of it.
  const readsOnlyIt = (step: string) =>
    PASSES_ON.test(step) &&
    !wordsIn(step).some(isOtherFile) &&
    !/ \.\w+ignore| -[a-z]*[clr]\b(?<!(?:jq|yq|cut|head|tail) -\w+)/.test(step);
  return { path, isWhole: steps.every(readsOnlyIt) };
}

/** The secret file that a command writes to, whose lines may then stand in the command. */
export function writtenBy(command: string): string | undefined {
  const targets = [...command.matchAll(/(?:>|\btee(?: -a)? ) ?["']?([^\s"'<>|;&]+)/g)].map(
    ([, path = ""]) => path,
  );
  return [...targets, ...(/\bsed -i/.test(command) ? wordsIn(command) : [])].find(isSecretFile);
}
