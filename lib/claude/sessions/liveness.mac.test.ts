import { spawn } from "node:child_process";
import { once } from "node:events";
import { hostname } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { createSandbox } from "@/e2e/support/sandbox";
import { claudePaths } from "@/lib/claude/paths";
import { isVisible, readProcess } from "@/lib/platform/processes";
import { rejoinPaths, runningClients } from "./clients";
import { statusOf, surveyClients } from "./liveness";

const ID = "11111111-1111-4111-8111-111111111111";
const NO_PID = 4194304;

beforeEach(() => {
  const platform = Object.getOwnPropertyDescriptor(process, "platform");
  Object.defineProperty(process, "platform", { value: "darwin" });
  return () => Object.defineProperty(process, "platform", platform);
});

function statusWith({ registration = undefined, processes = [] }) {
  const sandbox = createSandbox();
  onTestFinished(sandbox.remove);
  const claude = claudePaths(sandbox.env);
  if (registration) {
    sandbox.write(join(claude.registry, "1.json"), JSON.stringify({ sessionId: ID, ...registration }));
  }
  const survey = { ...surveyClients(claude), unidentified: () => [] };
  return statusOf({ id: ID, lastEventAt: new Date(), processes }, survey);
}

test.each([
  ["linux:0f3a:pid:[4026532001]", NO_PID, "unknown"],
  ["linux:0f3a:pid:[4026532001]", process.pid, "unknown"],
  ["darwin", process.pid, "live"],
  ["darwin", NO_PID, "ended"],
  [undefined, process.pid, "live"],
])("on a Mac, a session registered in %s with pid %i is %s", (pidDomain, pid, status) => {
  expect(statusWith({ registration: { pid, pidDomain } })).toBe(status);
});

test.each([
  ["under another host name, still running", { host: "old.local", namespace: "" }, true, "live"],
  ["under another host name, gone", { host: "old.local", namespace: "" }, false, "dead"],
  ["in a container of the same host name", { host: hostname(), namespace: "pid:[1]" }, false, "unknown"],
])("on a Mac, a process recorded %s", (_, where, runs, status) => {
  const start = runs ? readProcess(process.pid).start : "Mon Dec 7 09:05:01 2020";
  expect(statusWith({ processes: [{ pid: process.pid, start, released: false, ...where }] })).toBe(status);
});

test("Macs are told apart by their hardware, not by their names", () => {
  const here = { host: "mac.local", namespace: "A" };
  expect(isVisible({ host: "mac.office", namespace: "A" }, here)).toBe(true);
  expect(isVisible({ host: "mac.local", namespace: "B" }, here)).toBe(false);
});

test.each([
  [["/Users/Zoë van Dijk/.local/bin/claude", "--resume", ID]],
  [["/Users/me/Library/Application Support/Claude - Beta/claude", "fix", "a/b"]],
  [["/Users/A B/.local/share/claude/versions/2.1.358", "--resume", ID]],
  [["/Users/A B/.nvm/bin/node", "--no-warnings", "/Users/A B/lib/claude-code/cli.js", "-c"]],
  [["node", "/Users/A B/bin/claude"]],
  [["/bin/cat", "notes/claude"]],
  [["/gone/editor", "/tmp/claude"]],
  [["man", "claude"]],
])("ps's command line gives %j again", (args) => {
  expect(rejoinPaths(args.join(" ").split(" "))).toEqual(args);
});

test("a running client whose path has a space is found by the real ps", async () => {
  const client = spawn("cat", [], { argv0: "/Users/Jo Ann/bin/claude" });
  onTestFinished(() => void client.kill());
  await once(client, "spawn");
  expect(runningClients().map(({ pid }) => pid)).toContain(client.pid);
});
