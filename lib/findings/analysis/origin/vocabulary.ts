const listOf = (words: string) => words.trim().split(/\s+/);

/** Words that say nothing of a subject. */
export const fillers = listOf(`
  a about after again ahead all also am an and any are as at be because been before being both but by can cannot could d
  did didn do does doesn don each for from had has have he her here his how i if in into is isn it its just let ll m
  may me more most must my no nor not now of off on once one only or other our out over please re s same shall she
  should so some still such sure t than thanks that the their them then there these they this those through to too under
  until up us ve very was we were what when where whether which while who why will with without would yes yet you your
`);

/** The stock of every programmer and every hook. Two strangers often put a few of these in the same order. */
export const stockWords = listOf(`
  add agent always app apply branch break bug build call change check class claude clean code command commit complete
  config context continue correct coverage create current delete dependency directory doc documentation done edit end
  ensure error everything exist fail failure feature file find finish first fix folder follow format function get git
  go good green help hook implement install issue item keep last left line lint linter list look main make merge
  message miss module need never new next note ok open output pass pending phase plan pr problem progress project pull
  push read readme ready refactor remain remember remove repo repository request result review run section see session
  set source start state status step stop style suite summary task test thing todo tool try turn type typecheck
  uncommitted unit update use user verify warning work write
`);
