import { lintSource } from "@secretlint/core";
import { creator as recommended } from "@secretlint/secretlint-rule-preset-recommend";
import { expect, test } from "vitest";
import { privateKey, tokenLike } from "@/e2e/support/data/secrets";
import { redact } from ".";

/* secretlint is the oracle: each sample must be a secret to it, and none once it is redacted. */

async function rulesThatFind(content) {
  const { messages } = await lintSource({
    source: { content, filePath: "notes.txt", contentType: "text" },
    options: { config: { rules: [{ id: recommended.meta.id, rule: recommended }] } },
  });
  return messages.map(({ ruleId }) => ruleId);
}

const samples = `
aws_secret_access_key=<40>
sk-ant-api03-<93>AA
sk-proj-<74>T3BlbkFJ<74>
gsk_<52>
hf_${"abcDEfgHijkLMnopq".repeat(2)}
lin_api_<40>
ntn_<11d><35>
npm_<36>
xoxb-<12d>-<12d>-<24>
xapp-1-<11U>-<13d>-<32x>
https://hooks.slack.com/services/T<8U>/B<8U>/<24>
https://me:<16>@shop.example.com
SG.<22>.<43>
shpat_<32x>
shpss_<32x>
ghp_<36>
ghs_<36>
github_pat_<22>_<59>
glpat-<20>
glc_<64>
glsa_<32>_<8x>
ops_${btoa(JSON.stringify({ email: tokenLike("<91>") }))}
mongodb+srv://app:<16>@cluster.internal/shop
mysql://app:<16>@db.internal/shop
postgres://app:<16>@db.internal/shop
hvs.<95>
hvb.<150>
vcp_<24>
dapi<32x>
dckr_pat_<27>
figd_<40>`
  .trim()
  .split("\n");

test.each([...samples, "a private key"])("%s", async (sample) => {
  for (const seed of ["a", "b", "c"]) {
    const text = `see\n${sample === "a private key" ? privateKey(1024).pem : tokenLike(sample, seed)}\nthere`;
    expect(await rulesThatFind(text)).not.toEqual([]);
    const redacted = redact(text);
    // To secretlint, the placeholder is a password like any other.
    expect(await rulesThatFind(redacted.replaceAll("[redacted]", "$".concat("{REDACTED}")))).toEqual([]);
  }
});
