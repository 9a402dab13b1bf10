import { expect, test } from "vitest";
import { statusOf } from "./liveness";

const ID = "11111111-1111-4111-8111-111111111111";
const OTHER = "22222222-2222-4222-8222-222222222222";
const lastEventAt = new Date(1000);
const process = { pid: 7, start: "70", host: "here", namespace: "ns", released: false };
const client = (startedAt, ...args) => ({
  clients: [{ startedAt: new Date(startedAt), args: ["claude", ...args] }],
});

test.each([
  ["its process runs", { processes: [process] }, { state: "running" }, "live"],
  ["a running client says that it holds it", { closed: true }, { holds: ID }, "live"],
  ["its process went without a word", { processes: [process] }, {}, "dead"],
  [
    "its process let go of it, and runs on",
    { processes: [{ ...process, released: true }] },
    { state: "running" },
    "ended",
  ],
  [
    "its process has taken another session",
    { processes: [process] },
    { state: "running", holds: OTHER },
    "ended",
  ],
  [
    "one of its two processes has ended",
    { closed: true, processes: [process] },
    { state: "running" },
    "live",
  ],
  ["its process is in another container", { processes: [process] }, { state: "invisible" }, "unknown"],
  ["a client in another container says that it holds it", {}, { elsewhere: [ID] }, "unknown"],
  ["no process is recorded, and no client runs", {}, {}, "ended"],
  ["a client is older than its last event", {}, client(500), "unknown"],
  ["a client began after its last event", {}, client(2000), "ended"],
  ["a later client resumed it", { processes: [process] }, client(2000, "--resume", ID), "unknown"],
  ["a later client resumed another", {}, client(2000, "--resume", OTHER), "ended"],
  ["a later client resumed one that it did not name", {}, client(2000, "--continue"), "unknown"],
])(
  "a session's status when %s",
  (_, facts, { state = "gone", holds, clients = [], elsewhere = [] }, status) => {
    const survey = {
      registered: holds ? [{ ...process, sessionId: holds }] : [],
      heldElsewhere: new Set(elsewhere),
      unidentified: () => clients,
      stateOf: () => state,
    };
    expect(statusOf({ id: ID, lastEventAt, ...facts }, survey)).toBe(status);
  },
);
