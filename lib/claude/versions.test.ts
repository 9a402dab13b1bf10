import { expect, test } from "vitest";
import { compareNaturally } from "@/domain/text/version";
import {
  acceptedEvents,
  clientHas,
  clientVersions,
  firstClientWith,
  lastClientWithout,
  NEWEST_CLIENT,
  recordedEvents,
} from "./versions";

test("the rows are in order, and nothing is new twice", () => {
  const versions = clientVersions.map(({ version }) => version);
  expect(versions).toEqual(versions.toSorted(compareNaturally));
  const names = [
    ...versions,
    ...acceptedEvents(NEWEST_CLIENT),
    ...clientVersions.flatMap(({ features = [] }) => features),
  ];
  expect(names).toEqual([...new Set(names)]);
});

test("an event is registered from the version that knows it, compared by number", () => {
  expect(recordedEvents(null)).toEqual(recordedEvents("2.1.17"));
  expect(recordedEvents("2.1.77")).not.toContain("StopFailure");
  for (const version of ["2.1.78", "2.1.100", "2.10.0", "10.0.0"]) {
    expect(recordedEvents(version)).toContain("StopFailure");
  }
});

test("no version gets a hook that would take over its work trees", () => {
  expect(recordedEvents("99.0.0").filter((event) => event.startsWith("Worktree"))).toEqual([]);
});

test("an event of uncertain age is accepted early and recorded late, whichever client is the newest", () => {
  const uncertain = [
    "UserPromptExpansion",
    "PreSkillShellCommand",
    "Interrupt",
    "PreModelSwitch",
    "PostModelSwitch",
  ];
  const among = (events) => uncertain.filter((event) => events.includes(event));
  expect(among(acceptedEvents("2.1.89"))).toEqual([]);
  expect(among(acceptedEvents("2.1.90"))).toEqual(uncertain);
  expect(among(recordedEvents("2.1.357"))).toEqual([]);
  expect(among(recordedEvents("2.1.358"))).toEqual(uncertain);
});

test("a feature holds from its row on", () => {
  expect(["2.1.212", "2.1.213", "3.0.0"].map((version) => clientHas(version, "pid-variable"))).toEqual([
    false,
    true,
    true,
  ]);
  expect(lastClientWithout("contained-faults")).toBe("2.1.100");
  expect(firstClientWith("contained-faults")).toBe("2.1.101");
});
