import { createHash, generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/* Secrets are made up at run time, so that the repository holds nothing that looks like a credential. */

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const DIGITS = "0123456789";
const alphabets = {
  "": LOWER + LOWER.toUpperCase() + DIGITS,
  x: `${DIGITS}abcdef`,
  U: `${LOWER.toUpperCase()}234567`,
  d: DIGITS,
};

/** The same for the same seed. */
export const noiseBytes = (length, seed = "") =>
  createHash("shake256", { outputLength: length }).update(String(seed)).digest();

export const noise = (length, seed = "", alphabet = alphabets[""]) =>
  Array.from(noiseBytes(length, seed), (byte) => alphabet[byte % alphabet.length]).join("");

/** A token from its sample in the table of vendors. */
export const tokenLike = (sample, seed = "") =>
  sample.replace(/<(\d+)([xUd]?)>/g, (_, length, kind, at) =>
    noise(Number(length), seed + at, alphabets[kind]),
  );

/** A real key, and the lines of its body. */
export function privateKey(modulusLength = 2048) {
  const pair = generateKeyPairSync("rsa", { modulusLength });
  const pem = String(pair.privateKey.export({ type: "pkcs8", format: "pem" }));
  return { pem, body: pem.trim().split("\n").slice(1, -1), publicKey: pair.publicKey };
}

/** The files under a folder whose bytes hold one of the secrets, in any casing. */
export function filesHolding(folder, secrets) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => {
    const path = join(folder, name);
    // Closing a lock's file would let go of this process's lock on it.
    if (name.endsWith(".lock") || !statSync(path).isFile()) return false;
    const bytes = readFileSync(path, "latin1").toLowerCase();
    return secrets.some((secret) => bytes.includes(secret.toLowerCase()));
  });
}
