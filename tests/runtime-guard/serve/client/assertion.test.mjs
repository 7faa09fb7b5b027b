// Who is let in over HTTP. The tokens are minted by jose.
import { SignJWT, UnsecuredJWT } from "jose";
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { audience, beside, claims, httpSection, key, keySet, listen, loopback, mint, newKey, now } from "./support.mjs";
import { project, request, texts, toolCall, until } from "./support.mjs";

const tools = `tools:
  hello: {description: d, template: hello, format: plain}
  shell: {description: d, code: sh, groups: [admins, engineers]}
`;
const statusOf = async (service, options) => (await service.post(toolCall("hello"), options)).status;

test("only a sound assertion passes", async (context) => {
  const [stranger, rsa] = [await newKey(), await newKey("RS256")];
  const service = await listen(context, project(context, { "tools.yaml": tools + httpSection(), "keys.json": keySet(key, rsa) }));
  for (const token of [mint(), mint({}, rsa), mint({ aud: ["x", audience] }), mint({ iss: `https://${audience}/` })]) {
    assert.deepEqual(texts((await service.post(toolCall("hello"), { token: await token })).json.result), ["hello"]);
  }
  await service.logged({ event: "call", tool: "hello", outcome: "ok", user: "u-1", email: "user@example.com" });

  const [header, payload, signature] = (await mint()).split(".");
  const withPublicKey = new SignJWT(claims()).setProtectedHeader({ alg: "HS256", kid: key.jwk.kid });
  const bad = [
    ["missing", null],
    ["expired", mint({ iat: now() - 900, exp: now() - 600 })],
    ["expired", mint({ exp: undefined })],
    ["early", mint({ nbf: now() + 900 })],
    ["early", mint({ iat: now() + 900, exp: now() + 1200 })],
    ["audience", mint({ aud: "other.example.com" })],
    ["audience", mint({ aud: undefined })],
    ["issuer", mint({ iss: "other.example.com" })],
    ["anonymous", mint({ sub: "" })],
    ["signature", mint({}, stranger)],
    ["signature", mint({}, stranger, { kid: key.jwk.kid })],
    ["signature", mint({}, stranger, { kid: undefined, jwk: stranger.jwk })],
    ["signature", mint({}, rsa, { kid: key.jwk.kid })],
    ["signature", `${header}.${(await mint({ sub: "root" })).split(".")[1]}.${signature}`],
    ["signature", `${header}.${payload}.`],
    ["signature", `${header}.${payload}.${Buffer.alloc(64).toString("base64url")}`],
    ["algorithm", new UnsecuredJWT(claims()).encode()],
    ["algorithm", withPublicKey.sign(Buffer.from(JSON.stringify(key.jwk)))],
    ["malformed", "nonsense"],
    ["malformed", [await mint(), await mint()]],
  ];
  for (const [rule, token] of bad) assert.equal(await statusOf(service, { token: await token }), 401, rule);
  const denials = () => service.log.filter((entry) => entry.event === "denied").map((entry) => entry.rule);
  await until("each is logged", () => denials().length === bad.length);
  assert.deepEqual(denials(), bad.map(([rule]) => rule));
  assert.doesNotMatch(JSON.stringify(service.log), /eyJ/);
});

test("a tool can be kept to groups", async (context) => {
  const service = await listen(context, project(context, { "tools.yaml": tools + httpSection() }));
  const many = Array.from({ length: 300 }, (_, index) => `a-group-with-a-long-name-${index}`);
  for (const [groups, allowed] of [[[...many, "engineers"], true], [["sales"], false], [undefined, false]]) {
    const token = await mint({ groups });
    const listed = (await service.post(request("tools/list"), { token })).json.result.tools.map((tool) => tool.name);
    assert.deepEqual(listed, allowed ? ["hello", "shell"] : ["hello"]);
    const { result, error } = (await service.post(toolCall("shell", { code: "echo ran" }), { token })).json;
    assert.deepEqual(allowed ? texts(result) : error.code, allowed ? ["ran\n"] : -32602);
  }
  await service.logged({ tool: "shell", outcome: "not-in-group", user: "u-1" });
});

test("no token or variable reaches a sandbox", async (context) => {
  const service = await listen(context, project(context, { "tools.yaml": tools + httpSection() }), { KEPT: "sesame" });
  const code = "env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline 2>/dev/null | tr '\\0' ' '; ls -l /proc/self/fd/";
  const { json } = await service.post(toolCall("shell", { code }), { headers: { Authorization: "Bearer sesame" } });
  assert.match(texts(json.result)[0], /PATH=/);
  assert.doesNotMatch(texts(json.result).join(), /eyJ|sesame|held back|socket:/);
});

test("Host and Origin are checked", async (context) => {
  const usual = await listen(context, project(context, { "tools.yaml": tools + httpSection() }));
  const section = httpSection("hosts: [tools.internal], origins: ['https://chat.example.com']");
  const listed = await listen(context, project(context, { "tools.yaml": tools + section }));
  for (const [service, headers, status] of [
    [usual, { Host: "Tools.Example.com:443", Origin: `https://${audience}` }, 200],
    [usual, { Host: `${audience}.example.net` }, 403],
    [usual, { Origin: `http://${audience}` }, 403],
    [usual, { Origin: "null" }, 403],
    [listed, { Host: "tools.internal:8080", Origin: "https://chat.example.com" }, 200],
    [listed, {}, 403],
  ]) {
    assert.equal(await statusOf(service, { headers }), status, JSON.stringify(headers));
  }
});

for (const source of ["file", "URL"]) {
  test(`keys rotate in a ${source}`, async (context) => {
    let published = keySet(key);
    const origin = await loopback(context, (_, response) => response.end(published));
    const keys = source === "file" ? "keys.json" : `http://${origin}/.well-known/pomerium/jwks.json`;
    const file = project(context, { "tools.yaml": `${tools}http: {pomerium: {audience: ${audience}, keys: "${keys}", refresh: 1}}` });
    const publish = (text) => fs.writeFileSync(beside(file, "keys.json"), (published = text));
    const service = await listen(context, file);
    const next = await newKey();
    const passes = async (signer) => (await statusOf(service, { token: await mint({}, signer) })) === 200;
    assert.deepEqual([await passes(key), await passes(next)], [true, false]);
    publish(keySet(key, next));
    await until("the new key passes", () => passes(next));
    publish(keySet(next));
    await until("the old key fails", async () => !(await passes(key)));
    publish("damaged");
    await until("a refresh fails", async () => {
      assert.ok(await passes(next));
      return service.log.some((entry) => entry.event === "keys-failed");
    });
  });
}

test("nothing passes until the keys' URL answers, and unknown keys do not flood it", async (context) => {
  let [up, fetches] = [false, 0];
  const origin = await loopback(context, (_, response) => response.writeHead(up ? 200 : 502).end(++fetches && keySet(key)));
  const yaml = `${tools}http: {pomerium: {audience: ${audience}, keys: "http://${origin}/keys"}}`;
  const service = await listen(context, project(context, { "tools.yaml": yaml }));
  assert.deepEqual([await statusOf(service), (await service.health()).json], [503, { status: "no-keys" }]);
  up = true;
  await until("it is healthy", async () => (await service.health()).status === 200);
  assert.equal(await statusOf(service), 200);
  const [before, start] = [fetches, Date.now()];
  for (let kid = 0; kid < 30; ++kid) assert.equal(await statusOf(service, { token: await mint({}, key, { kid: `k${kid}` }) }), 401);
  assert.ok(fetches - before <= 1 + (Date.now() - start) / 1000);
});
