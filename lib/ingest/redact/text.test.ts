import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { noise, tokenLike } from "@/e2e/support/data/secrets";
import { redact } from ".";
import { links } from "./links";
import { syntaxes } from "./syntaxes";
import { vendorShapes } from "./vendors";

const secret = noise(24);
const lines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.replaceAll("⏎", "\n"));

/** `§` is where the secret stands, and all around it must stay. */
function expectRedacted(text, value) {
  const [before, after] = [value, "[redacted]"].map((middle) => text.replaceAll("§", () => middle));
  expect(redact(before)).toBe(after);
  expect(redact(after)).toBe(after);
  expect(redact(before.replaceAll("\n", "\r\n"))).not.toContain(value);
}

describe("every pattern finds its sample:", () => {
  test.each([...Object.entries(links), ...Object.entries(syntaxes)])("%s", (_, { sample }) =>
    expectRedacted(sample, secret),
  );

  test.each(Object.entries(vendorShapes))("%s", (_, [, sample]) => {
    for (const text of ["use\n§ here", '"a\\n§"', "(§)"]) expectRedacted(text, tokenLike(sample));
  });
});

const forms = lines(`
const apiKey: string = "§";
val dbPassword: String = "§"
let api_key: &'static str = "§";
password: Optional[str] = '§'
password: SecretStr = SecretStr("§")
var password string = "§"
password := "§"
char password[] = "§";
private static final String API_KEY = "§";
$password = '§';
'secret' => '§',
password <- "§"
ENV DB_PASSWORD §
ARG NPM_TOKEN=§
set -gx GITHUB_TOKEN §
$env:API_TOKEN = "§"
os.environ["API_KEY"] = "§"
os.getenv("DB_PASSWORD", "§")
System.setProperty("javax.net.ssl.keyStorePassword", "§");
spring.datasource.password=§
{"api_key": "§", "n": 1}
{"name": "DB_PASSWORD", "value": "§"}
- name: API_TOKEN⏎  value: §
    12→- name: DB_PASSWORD⏎    13→  value: "§"
<add key="ClearTextPassword" value="§" />
<property name="password">§</property>
<name>db.password</name>⏎<value>§</value>
ParameterKey=DBPassword,ParameterValue=§
aws ssm put-parameter --name /shop/db-password --value §
gh secret set API_TOKEN --body §
npm config set //registry.example/:_authToken §
APP_KEY=§
AZURE_OPENAI_KEY=§
JWT_KEY=§
SUPABASE_SERVICE_ROLE_KEY=§
PASS=§
DB_PW=§
MYSQL_PWD=§ mysql
DB_PASSWORD_REPLICA=§
export STRIPE_KEY_2="§"
PGPASSWORD=§ psql
DB_PASS=§⏎PORT=80
/x?access_token=§&page=2
--api-key=§
login --token '§' now
keytool -list -storepass §
//registry/:_authToken=§
Server=db;Password=§;Pooling=true
AccountName=shop;AccountKey=§;EndpointSuffix=core
db:⏎  password: §⏎  port: 1
aws_secret_access_key = §
-H 'X-Api-Key: §'
{"Authorization": "token §"}
redis://:§@cache
mysqldump -h db -uroot -p'§' shop
sshpass -p '§' scp a b:
CREATE USER app WITH PASSWORD '§'
ALTER ROLE app PASSWORD '§';
CREATE LOGIN app WITH PASSWORD = '§';
requirepass §
"auth": "§"
    client-key-data: §
kind: Secret⏎data:⏎  db: §⏎type: Opaque
public string ApiKey { get; set; } = "§";
password: Annotated[str, Field(min_length=8)] = "§"
https://api.example/v1?key=§
<setting name="ApiKey" serializeAs="String">⏎  <value>§</value>
- key: API_SECRET⏎  sync: false⏎  value: §
- value: §⏎  name: DB_PASSWORD
vault login §
pulumi config set --secret dbPassword §
vercel env add API_KEY <<< "§"
echo -n § | gcloud secrets create db --data-file=-
unzip -P § a.zip
use this api key: § please
export DB_PASSWORD=$'§'
api/.env:3:DATABASE=§
diff --git a/.env b/.env⏎--- a/.env⏎+++ b/.env⏎@@ -1 +1 @@⏎+DATABASE=§
`);

test.each(forms)("redacts %j, whatever the secret is made of", (text) => {
  for (const seed of [1, 2, 3]) {
    for (const value of [noise(24, seed), tokenLike("<32x>", `${seed}`), `hunter${seed}hunter`]) {
      expectRedacted(text, value);
    }
  }
});

test.each(forms.filter((text) => !/^\{|Secret\n|^diff|^api|→|^- (key|value)/.test(text)))(
  "redacts %j within JSON text",
  (text) => {
    expect(redact(`log: ${JSON.stringify(text.replace("§", secret))}`)).not.toContain(secret);
  },
);

test.each([
  ["PASSWORD=§", "swordfish"],
  ["PASSWORD=§ run", "p@ss&w0rd!,x"],
  ["DB_PASSWORD=§", `kq(${secret}`],
  ["DB_PASSWORD=§", "kq(swordfish"],
  ["DB_PASSWORD=§\nA=1", "{a[b<c;d=e'f\\g"],
  ["DB_PASSWORD=§", "$2b$10$abcdefgh"],
  ["APP_KEY=§", `base64:${secret}=`],
  ["password: §\nuser: me", "swordfish"],
  ["password = '§' # mine", "correct horse battery"],
  ['password = "§"', 'a\\"b#c d'],
  ["pass: '§'", "épée-dorée"],
  ["mysql://root:§@db/shop", "p@ss:word"],
  ["postgres://app:§@db/x", `ab/${secret}`],
  ["postgres://app:§@db/x", `12/${secret}`],
  ["postgres://app:§@db/x", "a#b?c%2F"],
])("redacts in %j the value %j", expectRedacted);

test.each(
  lines(`
credentials: "include"
id-token: write
self.password = password
this.token = token;
secret: SecretStr
"gtoken": "^7.0.0"
"jsonwebtoken": "9.0.2",
max_token=4096
input_tokens: 100
max_tokens=5 token_count=12345678
{"session_id":"3f2b8c1e-7a4d-4e5f-9b6a-1c2d3e4f5a6b","tool_use_id":"toolu_01A09q90qw90lq917835lq9"}
commit 9fceb02d0ae598e95dc970b74767f19372d61af8
cacheKey: "9fceb02d0ae598e95dc970b74767f19372d61af8"
key: 3f2b8c1e-7a4d-4e5f-9b6a-1c2d3e4f5a6b
/home/me/task-management-dashboard-2024/src/token.ts:12:5
PWD=/x OLDPWD=/y PASSWORD_FILE=/run/secrets/db
SSH_KEY=~/.ssh/id_ed25519 GOOGLE_APPLICATION_CREDENTIALS=./keys/gcp2.json
private_key: certs/server.pem
TOKEN=$TOKEN API_KEY="$(cat key)" curl -H "Authorization: Bearer $TOKEN" -u me:$PASS
token: {{ vault_token }}
https://me:$PASSWORD@host http://localhost:3000/@scope/name git@github.com:me/x.git
http://localhost:3000/users/me@example.com
function login(password: string, token: Token): void {}
const token = await next();⏎const secret = process.env.SECRET;⏎if (token === other) {}
Client(api_key=os.environ["KEY"], token=token, password=self.password)
password = request.form.get("password")
password = hashed_password
const SECRET = process.env.JWT_SECRET
input("Password: ")
print("password=" + password + "&")
password = ""
{ password: "Password", passwordHint: "At least 8 characters", secret: "The secret is missing" }
fields = ["password", "username"]
<input type="password" name="password" placeholder="Your password" />
const STORAGE_KEY = "user-prefs";
token: "keyword.control"
secrets: inherit
persist-credentials: false
secretName: shop-tls
PASS src/cart.test.ts
--- PASS: TestLogin2 (0.00s)
pass=12 fail=0
The secret: test early. Bearer tokens expire, so pass the --token flag again.
Reset the password flow, and make the token expire. The password is required.
docker login --password-stdin --no-password host
mkdir -p build && ssh -p 2222 host && mysql -u root -p shop
docker run -p 5432:5432 postgres
MAX_OUTPUT_TOKEN=8192 PRIMARY_KEY=id
password: 'required|string|min:8'
fix auth 9fceb02d0ae598e95dc970b74767f19372d61af8
TODO: check that password = confirm
secret = base64.b64decode(text)
e.password=null;let{auth:t,hostname:r}=e
#define GL_LINE_TOKEN 0x0702⏎#define GRE_KEY __cpu_to_be16(0x2000)
def connect(host, password=None):
def sign(secret: str):
password = password.encode("latin1")
username, password = split
HEX_PAT = "[0-9A-F]{1,4}"
API_KEY=<your-key> PASSWORD=****
`),
)("leaves %j alone", (text) => expect(redact(text)).toBe(text));

test("redacting twice changes nothing more", () => {
  const names = [
    "password",
    "--token",
    "DB_PW",
    "name: ",
    "value: ",
    "mysql -p",
    "://a:",
    "Bearer ",
    ".env:1:",
  ];
  const marks = ["=", ": ", " ", '"', "'", '\\"', "\n", "(", ")", ",", "@", "<", ">", "[", "$", "{"];
  const piece = fc.constantFrom(...names, ...marks, secret, "word", noise(64));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14, size: "max" }), (pieces) => {
      const once = redact(pieces.join(""));
      expect(redact(once)).toBe(once);
    }),
    { numRuns: 10_000, seed: 1 },
  );
});
