import { expect, test } from "vitest";
import { redact } from "./index";

test.each([
  "name,url,username,password\nshop,https://shop.test,ada,§\nmail,,ada,§\n",
  '\uFEFF"User name","Secret access key"\r\n"Lovelace, Ada","§"\r\n',
  "user;password;role\n\nada;§;admin",
  "     1\tuser\tapi_key\n     2\tada\t§\n",
])("the secret column of %j goes, and the others stay", (table) => {
  expect(redact(table.replaceAll("§", "marmalade"))).toBe(table.replaceAll("§", "[redacted]"));
});

test.each(["user, password, host\nrole, options, port\n", "id,password_hash,max_tokens\n1,0a1b2c3d,4096\n"])(
  "%j stays",
  (text) => expect(redact(text)).toBe(text),
);
