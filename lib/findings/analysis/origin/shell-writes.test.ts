import { expect, test } from "vitest";
import { readCommandLine } from "./shell-writes";

test.each([
  ["npm test > out.txt 2>&1; ls >/dev/null", ["out.txt"]],
  ["mkdir -p docs && cd docs && touch a.md && echo x | tee -a b.md", ["docs/a.md", "docs/b.md"]],
  ["sed -i 's/a/b/' one two; sed -n 1p three", ["one", "two"]],
  ["sed -i '' -e s/a/b/ -e s/c/d/ one; perl -pi -e s/a/b/ two", ["one", "two"]],
  ["mv old new; cp new backup/; rm -f gone *.tmp $WHAT", ["old", "new", "backup/new", "gone"]],
  ["jq .a data.json > tmp && mv tmp data.json", ["data.json"]],
  [`python3 -c "open('out.txt', 'w').write(open('in.txt').read())"`, ["out.txt"]],
  [`python3 - <<'EOF'\nfrom pathlib import Path\nPath("app.py").write_text("pass")\nEOF`, ["app.py"]],
  [`node -e "process.stdout.write(fs.readFileSync('in.txt', 'utf8'))"`, []],
  ["sh -c 'cd sub; echo x > a'; echo 'rm b' > ~/c", ["sub/a"]],
])("%s", (script, files) => {
  expect(readCommandLine(script, "/shop").changed).toEqual(files.map((file) => `/shop/${file}`));
});

test("a script's own options do not make it a program on the command line", () => {
  expect(readCommandLine("bash bin/start -c queues", "/shop").writes).toEqual([
    { kind: "command", command: "bin/start", text: "queues" },
  ]);
});
