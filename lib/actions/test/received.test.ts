import { expect, test } from "vitest";
import { differences } from "./received";

const told = (line, by = "notes", kind = "context") => ({ event: "SessionStart", by, kind, line });
const none = { extra: [], missing: [] };

test("times, ids and paths are set aside", () => {
  const alone = [told("Mon 9:59 AM, 1 second ago, run 3fa9-c1d2 in /tmp/tmp.AbCd")];
  const got = [told("Tue 12:00 PM, 20 seconds ago, run 77b0-9e1f in /tmp/tmp.WxYz")];
  expect(differences(got, [alone, alone])).toEqual(none);
});

test("a greeting for the first session, and a tip of the day, are no difference", () => {
  const alone = [[told("Welcome"), told("Use tabs", "tips")], [told("Use spaces", "tips")]];
  expect(differences([told("Use both", "tips")], alone)).toEqual(none);
});

test("other words, another deed, and a deed that stays away are", () => {
  const alone = [told("Mode: relaxed"), told("No", "guard", "denied")];
  const got = [told("Mode: strict"), told("Go on", "loop", "blocked")];
  expect(differences(got, [alone, alone])).toEqual({ extra: got, missing: alone });
});
