import { type Chance, createChance } from "./chance";

const COMMON =
  `value name file read path data get id type error list set item user result write sync config test
  state index key event order cart total count load save parse request response handler client server cache
  query row table field update create delete find map filter token session price page view form input output
  node text line size time date status message option format build check start stop open close send retry`.split(
    /\s+/,
  );

const chance = createChance(1);
const syllable = () => chance.pick([..."bcdfghklmnprstvz"]) + chance.pick([..."aeiou"]);
const rare = () => Array.from({ length: 2 + chance.below(3) }, syllable).join("");
const WORDS = [...COMMON, ...Array.from({ length: 30_000 }, rare)];

const word = () => chance.favour(WORDS);
const capital = () => word().replace(/^./, (initial) => initial.toUpperCase());
const name = () =>
  chance.pick([word, word, () => word() + capital(), () => word() + capital() + capital()])();
const sentence = () => `${capital()} the ${Array.from({ length: 4 + chance.below(9) }, word).join(" ")}.`;

const STATEMENTS = [
  () => `  const ${name()} = await ${name()}.${name()}(${name()}, ${chance.below(500)});`,
  () => `  if (!${name()}) return { ${name()}: "${word()}", ${name()} };`,
  () => `export function ${name()}(${name()}: ${capital()}): ${capital()} {`,
  () => `import { ${name()} } from "./${word()}/${word()}";`,
  () => `  // ${sentence()}`,
  () => "}\n",
];
const ODDITIES = [
  () => `  const ${name()} = readFileSync(${name()}, "utf8");`,
  () => `  ✓ café 注文 ${word()} (${chance.below(90)} ms)`,
  () => `API_KEY=${chance.hex(32)}`,
];

/** Slices of one long text, since making each anew would take longer than the ingest does. */
function slicer(line: () => string) {
  const corpus = Array.from({ length: 100_000 }, line).join("\n");
  return (from: Chance, length: number) => {
    const start = corpus.indexOf("\n", from.below(corpus.length - length - 200)) + 1;
    return corpus.slice(start, start + length);
  };
}

export const code = slicer(() => chance.pick(chance.oneIn(300) ? ODDITIES : STATEMENTS)());
export const prose = slicer(sentence);

export const FILES = Array.from({ length: 2000 }, () => `src/${chance.pick(COMMON)}/${name()}.ts`);
