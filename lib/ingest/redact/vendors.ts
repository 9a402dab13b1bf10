import { runFinder } from "./runs";
import { type Span, spanOf } from "./spans";

/**
 * Credentials that their shape gives away, each with a sample. In a sample `<9>` is nine letters and digits,
 * `<9x>` hexadecimal, `<9U>` in capitals and `<9d>` digits, so that nothing here looks like a credential.
 */
export const vendorShapes: Record<string, [pattern: RegExp, sample: string]> = {
  "1Password account key": [/A3-[A-Z\d]{6}-[A-Z\d-]{29,30}/, "A3-<6U>-<11U>-<5U>-<5U>-<5U>"],
  "1Password service account": [/ops_ey[\w+/=]{100,}/, "ops_eyJ<250>fQ=="],
  Adobe: [/p8e-[A-Za-z\d]{32}/, "p8e-<32>"],
  age: [/AGE-SECRET-KEY-1[A-Z\d]{58}/, "AGE-SECRET-KEY-1<58U>"],
  Airtable: [/pat[A-Za-z\d]{14}\.[a-f\d]{64}/, "pat<14>.<64x>"],
  Alibaba: [/LTAI[A-Za-z\d]{12,20}\b/, "LTAI<20>"],
  Anthropic: [/sk-ant-[\w-]{8,}/, "sk-ant-api03-<93>AA"],
  Artifactory: [/(?:AKCp|cmVmd)[A-Za-z\d]{59,}/, "AKCp<69>"],
  Atlassian: [/AT(?:ATT3|CTT3|BB)[\w=-]{28,}/, "ATATT3<186>"],
  Authress: [
    /(?:sc|ext|scauth|authress)_\w{5,30}\.\w{4,6}\.acc[\w-]{11,33}\.[\w+/=-]{30,}/,
    "sc_<9>.<4>.acc_<12>.<40>",
  ],
  "AWS key id": [/(?:A[KSB]IA|ACCA|A3T[A-Z\d])[A-Z\d]{16}\b/, "AKIA<16U>"],
  "AWS Bedrock": [/(?:ABSK|bedrock-api-key-)[A-Za-z\d+/]{28,}=*/, "ABSK<120>"],
  Azure: [/[\w~.]{3}\dQ~[\w~.-]{31,34}/, "<3>8Q~<34>"],
  ClickHouse: [/4b1d(?![a-f\d]{38})[A-Za-z\d]{38}\b/, "4b1d<38>"],
  Clojars: [/CLOJARS_[A-Za-z\d]{60}/, "CLOJARS_<60x>"],
  Cloudflare: [/v1\.0-[a-f\d]{24}-[a-f\d]{146}/, "v1.0-<24x>-<146x>"],
  Databricks: [/dapi[A-Fa-f\d]{32}(?:-\d)?/, "dapi<32x>"],
  DigitalOcean: [/do[opr]_v1_[a-f\d]{40,}/, "dop_v1_<64x>"],
  Discord: [/[MNO][A-Za-z\d]{23,25}\.[\w-]{6}\.(?=[\w-]{0,37}\d)[\w-]{27,38}(?![\w-])/, "M<23>.<6>.<38>"],
  Docker: [/dckr_[po]at_[\w-]{20,}/, "dckr_pat_<27>"],
  Doppler: [/dp\.(?:pt|st|ct|sa)\.[\w.-]{40,}/, "dp.pt.<43>"],
  "Duffel, Shippo": [/(?:duffel|shippo)_(?:test|live)_[\w=-]{40,}/, "duffel_live_<43>"],
  Dynatrace: [/dt0[cs]\d\d\.\w{24}\.\w{64}/, "dt0c01.<24U>.<64U>"],
  EasyPost: [/EZ[AT]K[A-Za-z\d]{54}/, "EZAK<54>"],
  "Facebook, Square": [/EAA[AMC](?!AAA)[\w-]{22,}(?![\w+/=-])|sq0(?:atp|csp)-[\w-]{22,}/, "EAAM<110>"],
  Figma: [/figd_[\w-]{40,}/, "figd_<40>"],
  Flutterwave: [/FLWSECK(?:_TEST)?-[\w-]{12,}/, "FLWSECK_TEST-<32x>-X"],
  "Fly.io": [/fo1_[\w-]{43}|fm(?:1[ar]|2)_[\w+/]{100,}=*/, "fo1_<43>"],
  "Frame.io": [/fio-u-[\w=-]{64}/, "fio-u-<64>"],
  GitHub: [/gh[pousr]_[A-Za-z\d]\w{19,}|github_pat_\w{20,}/, "ghp_<36>"],
  GitLab: [
    /(?:gl(?:pat|ptt|rt|dt|cbt|ffct|ft|imt|agent|oas|soat)-|GR1348941)[\w-]{16,}(?:\.[a-z\d.]{9,12})?/,
    "glpat-<20>",
  ],
  Google: [/AIza[\w-]{30,}|(?:ya29\.|GOCSPX-|1\/\/0)[\w-]{20,}/, "AIza<35>"],
  Grafana: [/gl(?:c|sa)_[\w+/]{32,}=*|eyJrIjoi[A-Za-z\d]{70,}=*/, "glsa_<32>_<8x>"],
  Harness: [/[ps]at\.[\w-]{22}\.\w{24}\.\w{20}/, "pat.<22>.<24>.<20>"],
  Heroku: [/HRKU-[\w-]{36,}/, "HRKU-AA<58>"],
  "JSON web token": [
    /ey[\w-]{9,2048}\.(?:ey|(?<=eyJ[\w-]*\.))[\w-]{8,16384}\.[\w.-]*[\w-]|ZXlK[aeb][\w+/-]{60,}=*/,
    "eyJ<20>.eyJ<40>.<43>",
  ],
  Laravel: [/base64:[A-Za-z\d+/]{43}=/, "base64:<43>="],
  "Mailgun, Mailchimp": [/key-[a-f\d]{32}\b|[a-f\d]{32}-us\d{1,2}\b/, "<32x>-us12"],
  MaxMind: [/[A-Za-z\d]{6}_[A-Za-z\d]{29}_mmk/, "<6>_<29>_mmk"],
  "Octopus Deploy": [/API-[A-Z\d]{26,}/, "API-<26U>"],
  OpenAI: [/sk-(?:(?:proj|svcacct|admin|or-v1|lf)-[\w-]{16,}|[A-Za-z\d]{20,})/, "sk-proj-<74>T3BlbkFJ<74>"],
  OpenShift: [/sha256~[\w-]{43}/, "sha256~<43>"],
  PlanetScale: [/pscale_(?:tkn|oauth|pw)_[\w=.-]{32,}/, "pscale_pw_<43>"],
  Postman: [/PMAK-[A-Fa-f\d-]{59}/, "PMAK-<24x>-<34x>"],
  PyPI: [/pypi-AgE[\w-]{20,}/, "pypi-AgEIcHlwaS5vcmc<60>"],
  Scalingo: [/tk-us-[\w-]{48}/, "tk-us-<48>"],
  SendGrid: [/SG\.(?=[\w.=-]{0,60}\d)[\w.=-]{60,}/, "SG.<22>.<43>"],
  Sendinblue: [/x(?:key|smtp)sib-[\w-]{64,}/, "xkeysib-<64x>-<16>"],
  Sentry: [/sntry[su]_[\w+/=]{60,}/, "sntryu_<64x>"],
  SettleMint: [/sm_[aps]at_[A-Za-z\d]{16}/, "sm_pat_<16>"],
  Slack: [/(?:xoxe\.)?x(?:ox[abeoprs]|app)-[A-Za-z\d-]{8,}/, "xoxb-<12d>-<12d>-<24>"],
  Sourcegraph: [/sgp_(?:\w{5,16}_)?[A-Fa-f\d]{40}/, "sgp_<40x>"],
  Stripe: [/[sr]k_(?:live|test|prod)_[A-Za-z\d]{10,}|whsec_[A-Za-z\d+/]{20,}/, "sk_live_<24>"],
  Supabase: [/sb_secret_[\w-]{20,}/, "sb_secret_<31>"],
  Tailscale: [/tskey-[a-z]{3,8}-[A-Za-z\d-]{20,}/, "tskey-auth-<12>-<32>"],
  Telegram: [/\d{8,10}:AA[\w-]{33}/, "<10d>:AA<33>"],
  Terraform: [/[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,}/, "<14>.atlasv1.<67>"],
  Twilio: [/SK[A-Fa-f\d]{32}\b/, "SK<32x>"],
  Vault: [/hv[sbr]\.[\w-]{24,}|s\.(?=[A-Za-z]{0,15}\d[A-Za-z]{0,15}\d)[A-Za-z\d]{24}\b/, "hvs.<95>"],
  Vercel: [/vc[piark]_[A-Za-z\d]{20,}/, "vcp_<24>"],
  "a vendor's prefix and a long random part": [
    /(?:(?:npm|hf|api_org|gsk|r8|lin_api|ntn|secret|pnu|rdme|rubygems|sbp|shp(?:at|ca|pa|ss)|nfp|bkua|phx|lsv2_(?:pt|sk)|pcsk_\w{5,6}|sk)_|(?:xai|pplx|pul|ico|nvapi|tvly|s-s4t2(?:ud|af))-)[A-Za-z\d]{30}\w*/,
    "npm_<36>",
  ],
};

const shapes = Object.values(vendorShapes).map(([{ source }]) => source);

/** A token starts a word, or follows an escape such as `\n` in JSON text. */
const anyShape = new RegExp(
  String.raw`(?:\b(?<![A-Za-z\d]-)|(?<=\\[nrt]|%3D|%20))(?:${shapes.join("|")})`,
  "g",
);

/** Every shape lies within one long word, and most of a text is short ones. */
const longWords = runFinder(/[\w.~+/=:%\\-]/, 13);

export function findVendorTokens(text: string): Span[] {
  const spans: Span[] = [];
  for (const { start, end } of longWords(text)) {
    const word = text.slice(start, end);
    anyShape.lastIndex = 0;
    for (let match = anyShape.exec(word); match; match = anyShape.exec(word))
      spans.push(spanOf(match, start));
  }
  return spans;
}
