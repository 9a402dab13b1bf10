import { expect, test } from "vitest";
import { createHistory } from "@/lib/findings/testing/history";

test("says which wins, folds across sessions, and ends with them", () => {
  const history = createHistory();
  const sessions = [history.session().end(), history.session()];
  for (const session of sessions)
    history.envFiles(session, { first: "export STAGE=test", second: "export STAGE=dev" });
  expect(history.findings()).toMatchObject([
    {
      kind: "env-conflict",
      status: "open",
      count: 2,
      summary: expect.stringMatching(/"dev" in second.sh wins over "test"/),
    },
  ]);
  sessions[1].end();
  expect(history.findings()).toMatchObject([{ status: "resolved" }]);
});

test.each([
  ["export STAGE=dev", "export STAGE='dev'"],
  ['export PATH="$PATH:/a"', 'export PATH="/b:$PATH"'],
  ["export PATH=/usr/bin:/a", "export PATH=/usr/bin:/b"],
  ['export TOOLS="$HOME/bin"', "export TOOLS=/home/me/bin"],
  ["export A=1\nexport A=2", "export A=2"],
])("%j and then %j raise nothing", (first, second) => {
  const history = createHistory();
  history.envFiles(history.session(), { first, second });
  expect(history.findings()).toEqual([]);
});
