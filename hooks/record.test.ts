/** @module-tag slow */
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { recorderOf, renderScript } from "@/lib/actions/install/install-scripts";
import { ownCommand } from "@/lib/claude/settings/own-entries";
import { setDue } from "@/lib/home/notices";
import { splitSpoolFile } from "@/lib/home/spool";
import { readProcess } from "@/lib/platform/processes";
import { placesOf } from "@/lib/runtime/context";

const shells = [["/bin/sh"], ["/bin/dash"], ["/bin/bash", "--posix"]].filter(([path]) => existsSync(path));

/** More than a pipe holds, so that a hook which leaves it unread fails the write. */
const large = JSON.stringify({ tool_response: "é".repeat(300_000) });
const unnoticed = { status: 0, stdout: "", stderr: "", error: undefined };

describe.each(shells.map((words) => [words.join(" "), words]))("under %s", (_, [shell, ...flags]) => {
  let sandbox: ReturnType<typeof createSandbox>;
  let places: ReturnType<typeof placesOf>;
  let script: string;

  beforeEach(() => {
    sandbox = createSandbox();
    places = placesOf({ ...sandbox.env, HOOKSCOPE_HOME: join(sandbox.home, "it's $data") });
    script = renderScript(places, import.meta.dirname, "record.sh");
    sandbox.write(recorderOf(places), script);
    return sandbox.remove;
  });

  function run(event, input, { env = {}, before = "" } = {}) {
    const { status, stdout, stderr, error } = spawnSync(shell, [...flags, "-c", before + ownCommand(event)], {
      input,
      cwd: sandbox.project,
      env: { ...sandbox.env, HOOKSCOPE_HOME: undefined, ...env },
      encoding: "utf8",
    });
    return { status, stdout, stderr, error };
  }

  const spooled = (spool = places.home.spool) =>
    readdirSync(spool)
      .flatMap((name) => splitSpoolFile(readFileSync(join(spool, name))).records)
      .map(({ body, trailer }) => ({ body: String(body), ...trailer }));

  /** Stands in for a bundle, to show how it was started. */
  function spyOn(bundle) {
    const report = join(sandbox.root, "report");
    const source = `const fs = require("fs");
      fs.writeFileSync("${report}~", JSON.stringify([process.argv.slice(2), fs.readFileSync(0, "utf8")]));
      fs.renameSync("${report}~", "${report}");`;
    sandbox.write(join(places.claude.scripts, "dist", bundle), source);
    return () => existsSync(report) && JSON.parse(readFileSync(report, "utf8"));
  }

  test("a payload is spooled whole and privately, in a folder made if need be", () => {
    const env = { CLAUDE_CODE_SESSION_ID: "s1", CLAUDE_PROJECT_DIR: "/a b/%s\\n=", CLAUDE_PID: "42" };
    expect(run("PostToolUse", large, { env })).toEqual(unnoticed);

    expect(spooled()).toEqual([
      {
        body: large,
        type: "payload",
        event: "PostToolUse",
        session: "s1",
        project: "/a b/%s\\n=",
        pid: "42",
      },
    ]);
    const { root, spool } = places.home;
    const modes = [root, spool, join(spool, readdirSync(spool)[0])].map(
      (path) => statSync(path).mode & 0o777,
    );
    expect(modes).toEqual([0o700, 0o700, 0o600]);
  });

  test("a pid that comes again gets a file of its own", () => {
    const before = 'mkdir -p "$SPOOL"; : >"$SPOOL/$$"; : >"$SPOOL/$$.1"; ';
    run("PreToolUse", "{}", { before, env: { SPOOL: places.home.spool } });

    const files = readdirSync(places.home.spool).map(
      (name) => statSync(join(places.home.spool, name)).size > 0,
    );
    expect(files).toEqual([false, false, true]);
    expect(spooled()).toMatchObject([{ body: "{}", pid: String(process.pid) }]);
  });

  test("the environment's data folder wins, unless it is relative", () => {
    run("PreToolUse", "1", { env: { HOOKSCOPE_HOME: sandbox.tmp } });
    run("PreToolUse", "2", { env: { HOOKSCOPE_HOME: "data" } });
    expect(spooled(join(sandbox.tmp, "spool"))).toMatchObject([{ body: "1" }]);
    expect(spooled()).toMatchObject([{ body: "2" }]);
  });

  test.each(["PreToolUse", "PreTaskCreate", "SessionStart", "Stop"])(
    "nothing that is broken shows at %s",
    (event) => {
      sandbox.write(places.home.root, "a file where the folder should be");
      expect(run(event, large)).toEqual(unnoticed);

      sandbox.write(recorderOf(places), "echo out; echo error >&2; exit 2");
      expect(run(event, large)).toEqual(unnoticed);

      rmSync(places.claude.scripts, { recursive: true });
      expect(run(event, large)).toEqual(unnoticed);
    },
  );

  test("a script that is cut short anywhere does not show", () => {
    for (let length = 0; length < script.length; length += 37) {
      sandbox.write(recorderOf(places), script.slice(0, length));
      expect(run("PreToolUse", large), `cut at ${length}`).toEqual(unnoticed);
    }
  });

  test("Node gets the payload without the spool, the pinned Node or the project's options", () => {
    const report = spyOn("hook.cjs");
    sandbox.write(places.home.root, "");
    sandbox.write(recorderOf(places), script.replace(/^installed_node=.*/m, "installed_node=/gone/node"));

    expect(run("SessionStart", large, { env: { NODE_OPTIONS: "--require ./missing" } })).toEqual(unnoticed);
    expect(report()).toEqual([["SessionStart", String(process.pid)], large]);
  });

  test("TaskCreate is spooled by the entry for every tool, and handed to Node by its own", () => {
    const started = spyOn("hook.cjs");
    const create = JSON.stringify({ tool_name: "TaskCreate", tool_input: { subject: "é".repeat(99_000) } });

    expect(run("PreToolUse", create, { env: { CLAUDE_CODE_TASK_LIST_ID: "team list/a" } })).toEqual(
      unnoticed,
    );
    expect(started()).toBe(false);
    expect(run("PreTaskCreate", create)).toEqual(unnoticed);
    expect(started()).toEqual([["PreToolUse"], create]);
    expect(spooled()).toMatchObject([{ body: create, list: "team list/a" }]);
  });

  const running = `${process.pid} 4747 ${readProcess(process.pid).start}\n`;

  test("Node is asked for notices only when one may be waiting", () => {
    sandbox.write(places.home.console, running);
    sandbox.write(join(places.claude.scripts, "dist", "hook.cjs"), "console.log(process.argv[2])");
    const asks = (event, fields = {}) =>
      run(event, JSON.stringify({ session_id: "s1", ...fields }), { env: { CLAUDE_CODE_SESSION_ID: "s1" } })
        .stdout === "Notice\n";

    setDue(places.home, "s2");
    expect(["PreToolUse", "Stop", "UserPromptSubmit"].filter((event) => asks(event))).toEqual([]);
    expect(asks("Stop", { stop_hook_active: true })).toBe(true);

    setDue(places.home, "s1");
    expect([asks("PreToolUse", { agent_id: "a1" }), asks("PostToolUse"), asks("PostToolUse")]).toEqual([
      false,
      true,
      false,
    ]);

    setDue(places.home, "s1");
    expect([asks("UserPromptSubmit"), asks("Stop"), asks("UserPromptSubmit")]).toEqual([true, false, false]);

    sandbox.write(places.claude.noticesOffSwitch, "");
    expect(asks("Stop", { stop_hook_active: true })).toBe(false);
  });

  test("the end of a turn starts a drain only when no console is running", () => {
    const report = spyOn("hookscope.cjs");
    // `wait` holds the shell for a drain, had one been started.
    sandbox.write(recorderOf(places), `${script}wait\n`);
    sandbox.write(places.home.console, running);
    run("Stop", "{}");
    expect(report()).toBe(false);
    expect(existsSync(places.home.turnEnded)).toBe(true);

    sandbox.write(places.home.console, `${spawnSync("true").pid} 4747\n`);
    run("Stop", "{}");
    expect(report()).toEqual([["drain"], ""]);
  });

  test.runIf(process.platform === "linux")(
    "a console's pid that has gone to another process stops no drain",
    () => {
      const report = spyOn("hookscope.cjs");
      sandbox.write(recorderOf(places), `${script}wait\n`);
      sandbox.write(places.home.console, `${process.pid} 4747 not-its-start\n`);
      run("Stop", "{}");
      expect(report()).toEqual([["drain"], ""]);
    },
  );

  test("a console that lets the spool pile up stops no drain", () => {
    const report = spyOn("hookscope.cjs");
    sandbox.write(recorderOf(places), `${script}wait\n`);
    sandbox.write(places.home.console, running);
    for (let n = 0; n < 500; n++) sandbox.write(join(places.home.spool, `1.${n}`), "");
    run("Stop", "{}");
    expect(report()).toEqual([["drain"], ""]);
  });

  test("a spool that nothing can drain keeps its oldest payloads, up to its limit", () => {
    sandbox.write(recorderOf(places), `${script.replace(/(spool_limit_kb)=\d+/, "$1=900")}wait\n`);
    const noise = () => JSON.stringify(randomBytes(450_000).toString("base64"));
    const turn = () => expect(run("Stop", noise())).toEqual(unnoticed);
    turn();
    expect(existsSync(places.home.spoolFull)).toBe(false);
    turn();
    const kept = readdirSync(places.home.spool);
    expect([kept.length, existsSync(places.home.spoolFull)]).toEqual([2, true]);

    for (const name of kept) utimesSync(join(places.home.spool, name), 1, 1);
    utimesSync(places.home.spoolFull, 2, 2);
    turn();
    expect(readdirSync(places.home.spool)).toEqual(kept);
  });

  test("the drain holds none of the client's pipes", async () => {
    const [gate, passed] = [join(sandbox.root, "gate"), join(sandbox.root, "passed")];
    const source = `const fs = require("fs");
      setInterval(() => fs.existsSync("${gate}") && process.exit(fs.renameSync("${gate}", "${passed}")), 10);
      setTimeout(() => process.exit(), 20_000);`;
    sandbox.write(join(places.claude.scripts, "dist", "hookscope.cjs"), source);

    expect(run("SessionEnd", "{}")).toEqual(unnoticed);
    sandbox.write(gate, "");
    await expect.poll(() => existsSync(passed), { timeout: 20_000 }).toBe(true);
  });
});
