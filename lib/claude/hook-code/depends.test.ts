import { expect, test } from "vitest";
import { saysRegardless } from "./depends";

const SAID = "Not now, please.";
const ECHO = `echo "${SAID}" >&2; exit 2`;
const isAside = (code) => saysRegardless(code, SAID, ".flag");

test.each([
  `[ -f .flag ] && { ${ECHO}; }`,
  `[ -f .flag ] || exit 0; ${ECHO}`,
  `F="$HOME/.flag"\n[ -f "$F" ] || exit 0\n${ECHO}`,
  `[ -f .flag ] && grep -q rm || exit 0\n${ECHO}`,
  `if [ ! -f .flag ]; then\n  exit 0\nfi\n${ECHO}`,
  `if [ ! -f .flag ]; then\n  true\nelse\n  ${ECHO}\nfi`,
  `if [ -f .flag ] && [ ! -f .other ]; then\n\t${ECHO}\nfi`,
  `if [ -f .flag ]; then\n  HOLD=1\nfi\nif [ -n "$HOLD" ]; then\n  ${ECHO}\nfi`,
  `frozen() {\n  [ -f .flag ]\n}\nif frozen; then\n  ${ECHO}\nfi`,
  `PHASE=$(cat .flag)\ncase "$PHASE" in\n  red) ${ECHO};;\nesac`,
  `MESSAGE = "${SAID}"\ndef main():\n  if not Path(".flag").exists():\n    return\n  print(MESSAGE)\nmain()`,
  `def deny():\n  print("${SAID}")\nif os.path.isfile(".flag"):\n  deny()`,
  `try:\n  open(".flag")\nexcept OSError:\n  sys.exit(0)\nprint("${SAID}")`,
  `const { active } = load();\nif (!active) process.exit(0);\nblock("${SAID}");\nfunction load() {\n  return read(".flag");\n}`,
  `if (\n  is_edit\n  and exists(".flag")\n):\n  print(\n    "${SAID}"\n  )`,
  `if [ -f .flag ]; then\n  cat <<EOF\n{\n  "reason": "${SAID}"\n}\nEOF\nfi`,
  `MESSAGE = """\n${SAID}\n"""\nif exists(".flag"):\n  print(MESSAGE)`,
  `exists(".flag") and print(rules["message"])`,
])("the text may come of the file in %j", (code) => expect(isAside(code)).toBe(false));

test.each([
  `[ -f .flag ] && cat >> debug.log\nif grep -q rm; then ${ECHO}; fi`,
  `[ -f .flag ] && . ./.flag\n${ECHO}`,
  `[ -f .flag ] || touch .flag\n${ECHO}`,
  `COUNT=$(cat .flag)\necho $((COUNT + 1)) > .flag\n${ECHO}`,
  `if [ ! -f .flag ] || [ src -nt .flag ]; then\n  ${ECHO}\nfi`,
  `def main():\n  stamp = Path(".flag")\n  if stamp.exists():\n    if is_fresh(stamp):\n      return\n  print("${SAID}")\nmain()`,
  `if (event === "Stop") {\n  if (existsSync(".flag")) ring();\n}\nif (isRisky) deny("${SAID}");`,
])("the text is said with or without the file in %j", (code) => expect(isAside(code)).toBe(true));
