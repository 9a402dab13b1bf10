import fc from "fast-check";

const first = Number(process.env.DISPATCH_SEED ?? 1);

/** One for each round. */
export const SEEDS = Array.from({ length: Number(process.env.DISPATCH_ROUNDS ?? 1) }, (_, at) => first + at);

export const sample = (arbitrary, numRuns, seed) => fc.sample(arbitrary, { numRuns, seed, unbiased: true });

export const oneOf = (...values) => fc.constantFrom(...values);
