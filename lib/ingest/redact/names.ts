/**
 * How strongly a name says that its value is a secret. Under a `certain` name any literal is one, under a
 * `likely` name whatever is no plain word, and under a `possible` name only what looks generated.
 */
export type Certainty = "certain" | "likely" | "possible";

export const lessCertain = (certainty: Certainty): Certainty =>
  certainty === "certain" ? "likely" : "possible";

/** Every name that `certaintyOf` accepts holds one of these. */
export const NAME_CUE =
  /pass(?!ed|es|ing|ive)|pw|psk|secret|token|key|cred|auth|salt|pepper|hmac|mnemonic|[_-](?:pat|pin)\b/i;

const anyOf = (words: string) => new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})$`);

const password = anyOf(`
  [a-z]*pass(?:wor[dt]|wd|phrase) (?:db|pg|ssh|smtp|store|key|user|admin|root|require|bind)?(?:pass|pwd?)
  passcode [a-z]*secret psk mnemonic masterauth
  (?:api|app|access|secret|private|priv|auth|master|license)key(?:base)? (?:api|access|auth|identity|refresh|registry)token`);
const credential = anyOf(
  "[a-z]*token credentials? creds auth authorization passwords secrets apikeys salt pepper hmac pat pin",
);

/** What makes a key or a token one that opens something. */
const opens = anyOf(`
  api app access secret private priv signing encryption encrypt master account license auth jwt hmac aes
  refresh bearer bot oauth admin service role deploy subscription shared preshared client webhook personal`);

/* What makes a key, a token or a pass one of another sort. */
const otherKey = anyOf(`
  public pub publishable cache sort partition foreign unique lookup index map hash object row range group
  idempotency dedupe? routing query translation message meta ctrl alt shift hot gpg project issue host`);
const otherToken = anyOf(
  "max min num next prev page continuation cancel cancellation pad eos bos unk sep mask design no",
);
const otherPass = anyOf("first second last single multi render by high low should must all tests?");

/** A last word that makes the value a fact about the secret. */
const aboutIt = anyOf(`
  files? filename paths? dir directory folder url uri endpoint host port names? ids? arn ref type kind format
  length len size count limit ttl timeout expiry expires expiration at age days seconds ms time date version
  label placeholder prompt hint message error text title description field column header prefix suffix pattern
  regexp? policy enabled required mode method provider scopes? algorithm alg env var command cmd helper stdin
  user username email hash digest sha\\d* fingerprint checksum code usage class store through`);

export const wordsOf = (text: string): string[] =>
  text.match(/[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+/g) ?? [];

/** As an environment variable is written. */
export const isUpperCase = (name: string) => /^[A-Z_][A-Z\d_]*$/.test(name);

/** Undefined for a name that is no secret's. `inEnvironment` is for a variable, or a flag of a command. */
export function certaintyOf(name: string, { inEnvironment = false } = {}): Certainty | undefined {
  if (name.length > 120 || !NAME_CUE.test(name)) return undefined;
  const words = wordsOf(name.replace(/\d+$/, "")).map((word) => word.toLowerCase());
  const at = words.findLastIndex((word) => word === "key" || password.test(word) || credential.test(word));
  const [word, before = ""] = [words[at], words[at - 1]];
  const after = words.slice(at + 1);
  if (!word || aboutIt.test(after.at(-1) ?? "")) return undefined;

  let certainty: Certainty;
  if (password.test(word)) {
    if (before === "no" || (word === "pass" && otherPass.test(before))) return undefined;
    certainty = "certain";
  } else if ((word === "key" ? otherKey : otherToken).test(before)) return undefined;
  else if (word === "key" && before === "") certainty = "possible";
  else if (word === "key" || word.endsWith("token")) {
    if ((inEnvironment && before !== "primary") || opens.test(before)) certainty = "certain";
    else certainty = word === "key" && !isUpperCase(name) ? "possible" : "likely";
  } else certainty = "likely";

  const endsWithIt = after.every((word) =>
    /^(?:base|data|value|prod|production|staging|dev|b|\d+)$/.test(word),
  );
  return endsWithIt || (inEnvironment && password.test(word) && word !== "pass")
    ? certainty
    : lessCertain(certainty);
}
