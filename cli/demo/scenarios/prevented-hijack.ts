import { utimesSync } from "node:fs";
import { join } from "node:path";
import { LOOP_STATE } from "@/cli/demo/client-files";
import { HOUR } from "@/cli/demo/clock";
import type { OtherHook } from "@/cli/demo/hooks";
import { loopPlugin, startLoop } from "@/cli/demo/loop-plugin";
import type { Scenario } from "@/cli/demo/stage";
import { bash, read, write } from "@/cli/demo/tools";
import type { Prevention } from "@/domain/loops/guard";
import { spoolObservation } from "@/lib/home/spool";

const prompt = "Add a contract test for the next endpoint";

/** Another session answered a question in the middle of a loop, and the loop guard let it stop. A third had to go without the hook. */
export const preventedHijack: Scenario = {
  ago: 5 * HOUR,
  play({ world, project, session }) {
    let how: Partial<Prevention> = { hookRan: true, statePutBack: true };
    const guarded: OtherHook = {
      ...loopPlugin,
      answer(payload, at) {
        if (payload.session_id === owner.id) return loopPlugin.answer(payload, at);
        const stateFile = join(payload.cwd, LOOP_STATE);
        const data = {
          owner: owner.id,
          plugin: "ralph-wiggum",
          stateFile,
          prompt,
          command: loopPlugin.command,
          ...how,
        };
        const decided = new Date(+at + 30);
        utimesSync(
          spoolObservation(world.home, payload.session_id, { kind: "hijack.prevented", data }),
          decided,
          decided,
        );
        return {};
      },
    };
    const gateway = project("gateway", { hooks: [guarded], files: { "limits.yml": "per_minute: 600\n" } });

    const owner = session(gateway, { title: "Add contract tests" });
    startLoop(owner, prompt, 2);
    owner.use(write("test/login.test.ts", 'contract("POST /login");\n')).stop("Covered the login.");
    const finishTests = owner.begin(bash("npm test", "12 passed", { ms: 20_000 }));

    session(gateway, { title: "What is the rate limit?" })
      .turn("What is the rate limit?", [read("limits.yml")], "600 requests a minute.")
      .end();

    how = { hookRan: false, lapse: "skipped" };
    session(gateway, { title: "Is the limit per user?" })
      .turn("Is the limit per user?", [read("limits.yml")], "No, it is for the whole gateway.")
      .end();

    finishTests();
    owner.stop("Every endpoint has a test.");
    owner.end();
  },
};
