// Runs commands as the client runs a hook, and prints how long each took. It is a process of its own because a
// large parent is slow to fork, which would add the same to every figure and flatter every ratio.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const { runs, pauseMs } = JSON.parse(readFileSync(0, "utf8"));
const times = [];
for (const { command, input, env } of runs) {
  const options = { input: Buffer.from(input), env: { ...process.env, CLAUDE_PID: process.pid, ...env } };
  const began = performance.now();
  const { status, stderr } = spawnSync("/bin/sh", ["-c", command], options);
  times.push(performance.now() - began);
  if (status !== 0) throw new Error(`${command} exited ${status}: ${stderr}`);
  await sleep(pauseMs);
}
const { user, system } = process.cpuUsage();
console.log(JSON.stringify({ times, ownCpuMs: (user + system) / 1000 }));
