import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { shellQuote } from "@/domain/text/shell";
import { createSandbox } from "@/e2e/support/sandbox";
import { readExports } from "./env-exports";

const valuesOf = (script) => Object.fromEntries(readExports(script).exports.map((e) => [e.name, e.value]));

function valuesByBash(script) {
  const { env, project, remove } = createSandbox();
  onTestFinished(remove);
  const output = execFileSync("bash", ["--norc", "-c", `{ ${script}\n} >/dev/null; env -0`], {
    env,
    cwd: project,
  });
  const pairs = String(output).split("\0");
  return Object.fromEntries(
    pairs.flatMap((pair) => (/^[A-D]=/.test(pair) ? [[pair[0], pair.slice(2)]] : [])),
  );
}

test.each([
  "export A=1 B=2",
  "A=1; export A\nB=2\nC=3 true",
  "export A\nA=1\nA=2",
  `export A='it'\\''s $HOME' B="say \\"hi\\" \\$5 \\n" C=a\\ b D=`,
  "export A='one\n# two\nexport B=3'\nexport C=\"x\\\ny\" \\\n  D=4",
  "# export A=1\n\n  export B=a#b # C=3",
  "export A=$'tab\\there\\n\\303\\251 \\'' B=é=€",
  'declare -x A="1"\ndeclare B=2\nexport -n C=3',
  "set -a\nA=1\nset +a\nB=2",
  "if true; then export A=1; fi\n[ -d / ] && export B=2 2>/dev/null C=3",
  "cat <<'END'\nexport A=don't\nEND\nexport B=2",
  "echo export A=1",
])("%j exports what it does in bash, with LF or CRLF", (script) => {
  const expected = valuesByBash(script);
  expect(valuesOf(script)).toEqual(expected);
  expect(valuesOf(`${script}\n`.replaceAll("\n", "\r\n"))).toEqual(expected);
  expect(readExports(script).tornLine).toBeUndefined();
});

test("any quoted value is read back, and no text makes the reader throw or hang", () => {
  const text = fc.string({
    unit: fc.constantFrom(..."ab '\"\\$`(){}<#;=\né", "export ", "<<"),
    maxLength: 30,
  });
  fc.assert(
    fc.property(text, (value) => {
      readExports(value);
      expect(valuesOf(`export A=${shellQuote(value)}\n`)).toEqual({ A: value });
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ['export PATH="$PATH:/bin"', "$PATH:/bin", true, true],
  ["PATH=/bin:$PATH", "/bin:$PATH", true, true],
  ["export A=$(echo \"$A\" ')')", "$(echo \"$A\" ')')", true, true],
  ["export A=$AB", "$AB", true, false],
  ["export A='$A'", "$A", false, false],
])("%s is kept as written", (script, value, expands, extend) => {
  expect(readExports(script).exports).toMatchObject([{ value, expands, extends: extend }]);
});

test.each([
  'export A=1\nexport B="cut\nexport C="3"\n',
  "export A=1\nexport B=2export C=3\n",
  "export A=1\nexport B=/my files/bin\n",
  "export A=1\nexport B=$(date",
])("%j is torn at its second line", (script) => {
  expect(readExports(script)).toMatchObject({ tornLine: 2 });
  expect(valuesOf(script)).toMatchObject({ A: "1" });
});
