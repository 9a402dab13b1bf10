import { expect, test } from "vitest";
import { createHistory } from "@/lib/findings/testing/history";
import { sessionDuplicate } from "./session-duplicate";

test("names both processes, and is open while both run", () => {
  const history = createHistory();
  const { id: sessionId } = history.session().event("SessionStart", { source: "resume" });
  function see(...running) {
    const processes = [71, 72].map((pid) => ({ pid, start: String(pid), running: running.includes(pid) }));
    history.past.snapshots.holders.push({ sessionId, at: history.wait(), data: { processes } });
  }

  see(71, 72);
  expect(history.findings(sessionDuplicate)).toMatchObject([
    {
      status: "open",
      summary: expect.stringMatching(/71 and 72 hold/),
      fixes: [{ command: expect.stringMatching(/--fork-session/) }],
    },
  ]);
  see(71);
  expect(history.findings(sessionDuplicate)).toMatchObject([
    { status: "resolved", summary: expect.stringMatching(/71 and 72 held/), fixes: [] },
  ]);
});
