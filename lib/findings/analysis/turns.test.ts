import { expect, test } from "vitest";
import { createHistory, PROJECT } from "@/lib/findings/testing/history";
import { historyOf } from "@/lib/findings/testing/past";
import { isFreeStop } from "./turns";

const kinds = { r: "model.reply", b: "stop.block", S: "Stop", F: "Stop" };

// A reply, a block, a Stop that was blocked, and one that was free, in the order of their times.
const turns = ["rF", "rSbrF", "rbS", "rbSrF", "rbSrbS", "rSbrbSrF", "rSbbrF", "rbSbrF", "rbbS", "brF", "SbF"];

test.each([1, 53, 2000])("a Stop is judged by what happened, with %i ms between steps", (ms) => {
  for (const turn of turns) {
    const builder = createHistory();
    const session = builder.session().prompt("Port the parser");
    for (const step of turn) {
      session.event(kinds[step], { reason: "Go on" });
      builder.wait(ms - 100);
    }
    const history = historyOf(builder.past, PROJECT, builder.wait(10_000));
    const steps = history.rows(["Stop", "stop.block"], { sessionId: session.id });
    const judged = steps.map(({ kind }, index) =>
      kind === "stop.block" ? "b" : isFreeStop(history, steps, index) ? "F" : "S",
    );
    expect(judged.join(""), turn).toBe(turn.replaceAll("r", ""));
  }
});
