import { type Certainty, wordsOf } from "./names";

/** A value is judged by its start, so that judging takes the same time however long it is. */
export const JUDGED_LENGTH = 128;

const isUnlikeAWord = (word: string) =>
  word.length < 3 || !/[aeiouy]/.test(word) || /^[^aeiouy]{3}/i.test(word);

/** Whether a text reads like a generator's output and not like words, in any casing and with any separators. */
export function looksGenerated(text: string): boolean {
  const words = wordsOf(text.slice(0, JUDGED_LENGTH));
  const letters = words.join("");
  if (letters.length < 8) return false;
  return (
    letters.length / words.length < 3 ||
    /^(?=.*\d)[a-f\d]{16,}$/i.test(letters) ||
    /\d[A-Za-z]+\d+[A-Za-z]+\d+[A-Za-z]/.test(text.slice(0, JUDGED_LENGTH)) ||
    (words.length >= 4 &&
      words.filter(isUnlikeAWord).length >= words.length * 0.6 &&
      /[a-z][A-Z]/.test(text)) ||
    words.some((word) => /[a-z]{25}/.test(word) || /[^aeiouy\d]{6}/i.test(word))
  );
}

const standIns = [
  /^\[(?:redacted|withheld|base64|[a-z]+\/[\w.+-]+)(?:[\],]|$)/,
  /^(?:\$[{(]|\{\{|[#%]\{|<%|%\(|!(?:Ref|Sub|GetAtt|vault|secret)\b)/,
  /^(?:\{[\w.[\]]*\}|<[A-Za-z_ -]+>|%[A-Za-z_]+%|%[sdvq]|\$\d|\$env:\w+)(?![\w$!#%^*])/,
  /^(?:x{3,}|[*.•…_-]+)$/i,
  /^(?:your|insert|replace)[_ -][a-z_ -]+$/i,
];

/** A variable, a template or a placeholder, which stands where a secret will. */
export function isStandIn(text: string): boolean {
  const value = text.slice(0, JUDGED_LENGTH).replace(/^(?:Bearer|Basic|token) /, "");
  const [, variable] = /^\$([A-Za-z_]+\d?(?:_\w+)?)(?![\w$!#%^*])/.exec(value) ?? [];
  if (variable) return /^[A-Z\d_]+$/.test(variable) || !looksGenerated(variable);
  return value === "" || standIns.some((pattern) => pattern.test(value));
}

const harmless = [
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|required|optional|read|write|inherit|include|omit|same-origin|enabled|disabled|unset|empty|string|str|text|number|int|bool|boolean|bytes|object|any|unknown|never|void|example|placeholder|value|todo|tbd|missing|expired|invalid|hidden|redacted)$/i,
  /^(?:-?\d{1,3}|0x[a-f\d]{1,8}[UL]*)$/i,
  /^(?:(?:\d+\.){3,}\d+|(?:latin|utf|base|sha|md|[hre]s|aes)-?\d{1,3}|oauth2?|auth0|basic|bearer|(?:required|nullable|sometimes)\|[\w|:,]+)$/i,
  // A version, as under a package whose name ends like a secret's.
  /^(?:[~^v]|[<>]=?|(?:npm|workspace):\S*?)?\d+\.[\dx*]+(?:\.[\dx*]+)?(?:[-+ ][\w.|^<>= -]*)?$/,
  /^(?:(?:~|\.{1,2})\/|\/[a-z.][a-z\d._-]*(?:\/|$)|\/(?:Users|Library|Volumes)\/|[A-Z]:\\)[\p{L}\d\\/.@_ -]*$/u,
  /^[\w./-]+\.(?:pem|key|crt|p12|jks|json|ya?ml|toml|txt|md|html|[cm]?[jt]sx?|py|go|rs|sh)(?::\d+)*$/,
  /^(?:https?|wss?|file|op):\/\/[^@]*$/,
  /^sha\d+[:-]/,
  /^[^\p{L}\p{N}]{0,5}$/u,
];

const HASH_OR_UUID = /^[a-f\d]{7,}$|^[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12}$/i;

const SENTENCE = /^\p{Lu}\p{Ll}*(?: [\p{L}\d'’,.:!?-]+)+$/u;

/** A constant that holds its own name, the name of another secret, a form's label or a test's verdict. */
function describes(name: string, value: string): boolean {
  const [nameWords = [], words = []] = [name, value].map((text) =>
    wordsOf(text).map((word) => word.toLowerCase()),
  );
  const repeatsName =
    /^[A-Za-z_. -]+$/.test(value) &&
    (words.every((word) => nameWords.includes(word)) ||
      (nameWords.length > 2 && nameWords.every((word) => words.includes(word))));
  return (
    repeatsName ||
    /^_?[A-Za-z\d]*PrivateKey$/.test(value) ||
    /^(?:process\.env\.\w+|[A-Z]+(?:_[A-Z]+)*_(?:PASSWORD|SECRET|TOKEN|KEY|CREDENTIALS?)(?:_\d)?)$/.test(
      value,
    ) ||
    (SENTENCE.test(value) && /password|secret|token|\bkey\b/i.test(value)) ||
    (name === "pass" && /^passed$|[\u0250-\uffff]| \S{5}|\S{5} /.test(value))
  );
}

/** Whether a literal under this name is a secret. */
export function isSecretValue(whole: string, name: string, certainty: Certainty): boolean {
  const value = whole.slice(0, JUDGED_LENGTH);
  if (isStandIn(value) || harmless.some((pattern) => pattern.test(value))) return false;
  // A count of a model's tokens.
  if (/^\d{1,7}$/.test(value) && /token$/i.test(name)) return false;
  if (certainty === "certain") return !describes(name, value);
  if (/[\s\\]|\$\{|\(\?|\[\w-\w/.test(value)) return false;
  if (certainty === "likely") {
    const isMixed = /\d/.test(value) && /[A-Za-z]/.test(value);
    return value.length >= 6 && (isMixed || looksGenerated(value));
  }
  // Most things that are called just `key` are the ids of something.
  if (
    /^(?:.*\.)?key$/i.test(name) &&
    (HASH_OR_UUID.test(value) || !/^[A-Za-z\d+/]{20}[\w+/=-]*$/.test(value))
  )
    return false;
  return /^[\w+/=:.~!@#$%^&*-]{12,}$/.test(value) && /[A-Za-z\d]{8}/.test(value) && looksGenerated(value);
}
