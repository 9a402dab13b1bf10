import { type Certainty, certaintyOf, lessCertain, wordsOf } from "./names";
import { looksGenerated } from "./values";

/* After `password =`, a value with no quotes is as often a piece of a program, or of a sentence, as a password. */

interface Assignment {
  before: string;
  name: string;
  between: string;
  value: string;
  following: string;
  /** It is written as a shell or a `.env` file sets a variable. */
  isVariable: boolean;
}

const NUMBERED_WORD =
  /\b(?:sha|md|base|b|utf|u?int|aes|pbkdf|argon|uuid|oauth|win|ed|v|s|i)\d+|\b0x[a-f\d]{1,8}\b/gi;
const IDENTIFIER = /^[A-Za-z_$@][\w$]*$/;
const TYPE_NAME =
  /^(?:[A-Z][a-z]+)*(?:Str|String|Bytes|Secret|Password|Token|Key|Type|Buffer|Schema|Field|Like|Options|Any)$/;
const COMMON_WORD =
  /^(?:.{1,2}|value|val|input|data|args?|self|this|await|new|function|async|typeof|yield|lambda|not)$/;
const IN_A_SENTENCE = /(?:param|\b(?:that|the|a|if|when|for|of|and|make|fix|add)) $/i;
const LINE_END = /^[ \t]*(?:$|[\r\n#"'`]|\\+[nr"])/;

const hasOnlyWords = (code: string) =>
  !code
    .replace(NUMBERED_WORD, "")
    .split(/\W+/)
    .some((part) => looksGenerated(part) || /[A-Za-z]\d{3}|\d[A-Za-z]+\d|^\d+[A-Z]/.test(part));

/** A call, an index, a member or a generic type. */
const isExpression = (value: string) =>
  /^[!&*@(+-]{0,3}[A-Za-z_$][\w$]*(?:[([<]|\??\.[A-Za-z_$#]|->|::)/.test(value) && hasOnlyWords(value);

/** With no spaces to end it, the value runs on into the next statements. */
const isMinified = ({ between, value }: Assignment) =>
  between.length === 1 &&
  (/^(?:[\w$]{1,2}|null|value)[,;})][,;})]*[A-Za-z_$]+(?:[:=(.]|$)|^function\(/.test(value) ||
    (/^[\w$]+[,;}]/.test(value) && hasOnlyWords(value) && /[{}:(]/.test(value)));

function isCode(assignment: Assignment): boolean {
  const { before, name, between, value } = assignment;
  if (isExpression(value) || isMinified(assignment)) return true;
  if (COMMON_WORD.test(value) || TYPE_NAME.test(value)) return true;
  if (/^[=>{[(|/!<*&?:~-]/.test(value)) return !value.split(/\W+/).some(looksGenerated);
  if (looksGenerated(value)) return false;
  if (!IDENTIFIER.test(value)) return /^0x|[{(]/.test(value);

  const isInProgram = /^(?:this|self)\./.test(name) || /\b(?:const|let|var|val|final) $|\w, $/.test(before);
  const namesASecret = wordsOf(value).length > 1 && !/\d/.test(value) && certaintyOf(value) !== undefined;
  return isInProgram || (namesASecret && between.includes("="));
}

/** How sure it is that such a value is a secret. Undefined for one that is code. */
export function certaintyOfBare(assignment: Assignment, certainty: Certainty): Certainty | undefined {
  const { before, name, between, value, following, isVariable } = assignment;
  if (isVariable) {
    const isCall = /^(?:process|os|import)\.|[([]$|\(.*\)/.test(value) || /^\)/.test(following);
    return (isCall && isExpression(value)) || /^[({[]$/.test(value) ? undefined : certainty;
  }
  if (isCode(assignment)) return undefined;
  if (looksGenerated(value)) return certainty;
  // A test runner's verdict.
  if (name === "PASS") return undefined;

  const isArgument = /^[,)}\]]/.test(following) || (between !== "=" && following.startsWith(";"));
  const fillsLine = LINE_END.test(following) && !IN_A_SENTENCE.test(before);
  const isSetting = between === "=" ? !isArgument : between !== ":" && fillsLine;
  const isAnotherVariable = between.endsWith(" = ") && IDENTIFIER.test(value) && wordsOf(value).length > 1;
  if (isSetting && !isAnotherVariable) return certainty;
  return certainty === "likely" && !isArgument ? certainty : lessCertain(certainty);
}
