import { expect, test } from "vitest";
import { foreignBlock } from "@/lib/findings/rules/foreign-block";
import { foreignContext } from "@/lib/findings/rules/foreign-context";
import { generateTeam } from "@/lib/findings/testing/team";

const { HOOKSCOPE_TEST_TEAMS: teams = 12, HOOKSCOPE_TEST_SEED: firstSeed = 1 } = process.env;
const seeds = Array.from({ length: Number(teams) }, (_, nth) => Number(firstSeed) + nth);

const foreignIn = ({ history }) => [...history.findings(foreignBlock), ...history.findings(foreignContext)];

test("coincidence is no origin", { timeout: 0 }, async ({ annotate }) => {
  let sayings = 0;
  const alarms = seeds.flatMap((seed) => {
    const team = generateTeam(seed);
    sayings += team.sayings;
    return foreignIn(team).map(({ summary }) => `${seed}: ${summary}`);
  });
  await annotate(`${alarms.length} false alarms in ${sayings} answers of hooks`);
  expect(alarms.length, alarms.join("\n")).toBeLessThanOrEqual(sayings / 1000);
});

test("most words that cross are traced to their speaker", { timeout: 0 }, async ({ annotate }) => {
  const found = seeds.filter((seed) => {
    const team = generateTeam(seed, { leak: true });
    return foreignIn(team).some(({ hook, owner }) => hook === "./leak.sh" && owner === team.owner);
  });
  await annotate(`${found.length} of ${seeds.length} leaks traced`);
  expect(found.length).toBeGreaterThanOrEqual(0.9 * seeds.length);
});
