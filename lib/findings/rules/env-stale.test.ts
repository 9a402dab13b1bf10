import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { createHistory } from "@/lib/findings/testing/history";

function setUp() {
  const history = createHistory();
  return { history, session: history.session() };
}

test("another session's id is stale, not also a conflict, and resolves once mended", () => {
  const { history, session } = setUp();
  const other = randomUUID();
  const exporting = (id) => `export CLAUDE_SESSION_ID=${id}`;
  history.envFiles(session, { first: exporting(session.id), second: exporting(other) });
  const finding = {
    kind: "env-stale",
    summary: expect.stringMatching(`CLAUDE_SESSION_ID is ${other}, and should be ${session.id}`),
  };
  expect(history.findings()).toMatchObject([{ ...finding, status: "open" }]);

  history.envFiles(session, { first: exporting(session.id), second: exporting(session.id) });
  expect(history.findings()).toMatchObject([{ ...finding, status: "resolved" }]);
});

test("a known session's id is stale under any name", () => {
  const { history, session } = setUp();
  history.envFiles(session, { first: `export SCRATCH=/tmp/${history.session().id}/out` });
  expect(history.findings()).toMatchObject([
    { kind: "env-stale", status: "open", summary: expect.stringMatching(/SCRATCH/) },
  ]);
});

test("an export with no env file is open until it is made", () => {
  const { history, session } = setUp();
  session.event("env.skipped", { name: "STAGE", value: "dev" });
  expect(history.findings()).toMatchObject([
    { kind: "env-stale", status: "open", summary: expect.stringMatching(/CLAUDE_ENV_FILE was empty.*STAGE/) },
  ]);
  history.envFiles(session, { first: "export STAGE=dev" });
  expect(history.findings()).toMatchObject([{ status: "resolved" }]);
});

test("another program's id, one that the shell works out, and a parent's raise nothing", () => {
  const { history, session } = setUp();
  history.envFiles(session, {
    first: `export TERM_SESSION_ID=${randomUUID()}`,
    second: `export CLAUDE_SESSION_ID="$CLAUDE_CODE_SESSION_ID"\nexport PARENT_SESSION=${history.session().id}`,
  });
  expect(history.findings()).toEqual([]);
});
