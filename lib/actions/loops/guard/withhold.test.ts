import { expect, test } from "vitest";
import { parseStateFile } from "@/lib/claude/loops/state-files";
import { withholdBlock } from "./withhold";

const prompt = 'Migrate the "orders" API.\nRun the tests.';
const files = [parseStateFile("/p/.claude/grind.local.md", `---\nround: 1\n---\n${prompt}`, new Date())];
const json = (answer) => JSON.stringify(answer, null, 2);
const block = (reason, more = {}) => json({ decision: "block", reason, ...more });
const withhold = (output, hasStepped = false) =>
  withholdBlock({ exitCode: 0, stdout: "", stderr: "", ...output }, { files, hasStepped });

test.each([
  ["a block", { stdout: block(prompt, { systemMessage: "🔄 Iteration 2" }) }],
  ["one in the plugin's words", { stdout: block(`Round 2 of 9\n---\nYour task: ${prompt}`) }],
  ["exit 2", { exitCode: 2, stderr: prompt }],
  ["context", { stdout: json({ hookSpecificOutput: { hookEventName: "Stop", additionalContext: prompt } }) }],
])("nothing is left of %s", (_, output) => {
  expect(withhold(output)).toEqual({ output: { exitCode: 0, stdout: "", stderr: "" }, doubtful: "" });
});

test.each([
  { stdout: block("A key is in config.ts") },
  { exitCode: 2, stderr: "Tests fail" },
  { stdout: prompt },
])("%j is not the loop's block", (output) => expect(withhold(output)).toBeUndefined());

test("what the script says beside the block is kept", () => {
  const stdout = block(prompt, { continue: false, systemMessage: "2 keys found\nIteration 2" });
  expect(withhold({ stdout, stderr: "scanned" }).output).toEqual({
    exitCode: 0,
    stdout: '{"continue":false,"systemMessage":"2 keys found"}',
    stderr: "scanned",
  });
  const check = block("A key is in config.ts");
  expect(withhold({ stdout: `${check}\n${block(prompt)}` }).output.stdout).toBe(`${check}\n`);
});

test("words in the block that may be a check's are reported", () => {
  expect(withhold({ stdout: block(`A key is in config.ts\n\n${prompt}`) }).doubtful).toBe(
    "A key is in config.ts",
  );
});

test("a hook that moved the counter need not quote the prompt", () => {
  expect(withhold({ stdout: block("Keep going.") }, true)).toMatchObject({
    output: { stdout: "" },
    doubtful: "",
  });
});

test("a check's refusal stands beside the block of a loop that moved its counter", () => {
  const check = { exitCode: 2, stderr: "A key is in config.ts" };
  expect(withhold({ ...check, stdout: block(prompt) }, true).output).toEqual({ ...check, stdout: "" });
  const blocked = block(check.stderr);
  expect(withhold({ stdout: `${block(prompt)}\n${blocked}` }, true).output.stdout).toBe(`\n${blocked}`);
});
