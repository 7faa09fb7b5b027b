// Malformed and oversized messages get a clear error, and the service goes on.
import assert from "node:assert/strict";
import test from "node:test";
import { current, exchange, httpSection, listen, mint, project, request, start, texts, toolCall, until } from "./support.mjs";

const yaml = `limits: {request_size: 64K}
tools:
  say: {description: d, template: "{{text}}", format: plain}
  echo: {description: d, command: [echo, {text}], slots: {text: text}}
${httpSection()}`;
const meta = (version) => ({
  "io.modelcontextprotocol/protocolVersion": version,
  "io.modelcontextprotocol/clientCapabilities": {},
});
const callWith = (params) => `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`;
const malformed = [
  ["{", 400, -32700, /not valid JSON/],
  [`${callWith('{"name":"say"}')}\0x`, 400, -32700, /not valid JSON/],
  ["[".repeat(60_000), 400, -32600, /more than 32 levels/],
  [JSON.stringify([request("ping")]), 400, -32600, /no batch/],
  ['{"jsonrpc":"2.0","id":null,"method":"ping"}', 400, -32600, /an id/],
  [callWith("[]"), 400, -32600, /params/],
  [callWith('{"name":"echo","name":"say"}'), 400, -32600, /same key twice/],
  [callWith('{"name":"echo","Name":"say"}'), 400, -32600, /spells otherwise/],
  ['{"jsonrpc":"2.0","id":1,"method":"tools/call","METHOD":"ping"}', 400, -32600, /spells otherwise/],
  [callWith('{"name":"say","Arguments":1}'), 400, -32600, /spells otherwise/],
  [callWith('{"name":"say","argumentſ":1}'), 400, -32600, /spells otherwise/],
  [callWith('{"name":"say"},"error":1'), 400, -32600, /no result or error/],
  [callWith('{"name":"say","arguments":{"text":1e999}}'), 400, -32700, /not valid JSON/],
  [callWith('{"name":"say","arguments":[1]}'), 200, -32602, /must be an object/],
  [JSON.stringify(request("prompts/list")), 200, -32601, /no method/],
  [JSON.stringify(request("server/discover")), 400, -32602, /_meta needs/],
  [JSON.stringify(toolCall("say", { text: "x".repeat(300_000) })), 413, -32600, /longer than 65536 bytes/],
];

test("bad messages over stdio", async (context) => {
  const service = start(context, project(context, { "tools.yaml": yaml }));
  for (const [line, , code, message] of malformed) {
    service.child.stdin.write(`\r\n${line}\r\n`);
    const { error } = await until("it is answered", () => service.replies.shift());
    assert.equal(error.code, code);
    assert.match(error.message, message);
  }
  service.send({ ...request("tools/list", { _meta: meta("2099-01-01") }), id: "late" });
  const { error } = await service.reply("late");
  assert.deepEqual([error.code, error.data.requested, error.data.supported[0]], [-32022, "2099-01-01", current]);
  assert.deepEqual(texts(await service.call("say", { text: "x".repeat(60_000) })), ["x".repeat(60_000)]);
  assert.equal(service.replies.length, 2);
});

test("every version that is offered is served, and an unknown one is named whatever else it lacks", async (context) => {
  const service = await listen(context, project(context, { "tools.yaml": yaml }));
  const ask = (method, version, _meta = meta(version)) =>
    service.post(request(method, { _meta }), { headers: { "MCP-Protocol-Version": version, "Mcp-Method": method } });
  const { json } = await ask("server/discover", "2099-01-01", { "io.modelcontextprotocol/protocolVersion": "2099-01-01" });
  assert.equal(json.error.code, -32022);
  for (const version of json.error.data.supported) {
    assert.equal((await ask("tools/list", version)).json.result.tools.length, 2);
    const headers = { "MCP-Protocol-Version": version };
    const opened = await service.post(request("initialize", { protocolVersion: version }), { headers });
    assert.equal(opened.json.result.protocolVersion, version === current ? "2025-11-25" : version);
  }
});

test("a bad notification is refused by HTTP's status, and never answered over stdio", async (context) => {
  const file = project(context, { "tools.yaml": yaml });
  const [piped, served] = [start(context, file), await listen(context, file)];
  const notification = { jsonrpc: "2.0", method: "notifications/cancelled" };
  piped.send({ ...notification, params: [] });
  await piped.call("say", { text: "a" });
  assert.equal(piped.replies.length, 1);
  assert.equal((await served.post({ ...notification, params: [] })).status, 400);
  for (const [version, status] of [["1999-01-01", 400], ["2025-11-25", 202], [current, 202]]) {
    assert.equal((await served.post(notification, { headers: { "MCP-Protocol-Version": version } })).status, status);
  }
});

test("a schema holds a slot's pattern only if ECMAScript reads it as RE2 does", async (context) => {
  const words = (line) => line.raw[0].split(" ");
  const shared = words`[a-z]+ \d{4}-\d{2} [\w.-]+ [^/]*? ^(?:a|b)\.c$ (x{1,3})?\b [-+]?é [\x20-\x7e\]]`;
  const own = words`(?i)a [[:alpha:]] \pL (?P<n>a) a\z [\w-.] a\-b x{ []a] \x{e9} ^* \Qa\E`;
  const slots = Object.fromEntries([...shared, ...own].map((pattern, i) => [`s${i}`, { type: "pattern", pattern }]));
  const template = Object.keys(slots).map((name) => `{{${name}}}`).join("");
  const tools = { say: { description: "d", template, format: "plain", slots } };
  const service = start(context, project(context, { "tools.yaml": JSON.stringify({ tools }) }));
  service.send({ ...request("tools/list"), id: "list" });
  const { properties } = (await service.reply("list")).result.tools[0].inputSchema;
  for (const [name, { pattern }] of Object.entries(slots)) {
    const schema = properties[name];
    assert.equal(schema.pattern, shared.includes(pattern) ? `^(?:${pattern})$` : undefined, pattern);
    if (schema.pattern) assert.doesNotThrow(() => new RegExp(schema.pattern, "u"));
    else assert.ok(schema.description.includes(pattern));
  }
});

test("a refusal for size or nesting reaches its caller, wherever the id stands", async (context) => {
  const service = start(context, project(context, { "tools.yaml": yaml }));
  const deep = JSON.parse("[".repeat(40) + "]".repeat(40));
  for (const [id, text] of Object.entries({ long: '"}]\\'.repeat(50_000), deep })) {
    service.send({ method: "tools/call", params: { name: "say", arguments: { id: 0, text } }, jsonrpc: "2.0", id });
    assert.match((await service.reply(id)).error.message, /longer than|levels deep/);
  }
});

test("every kind of character comes back as it was sent, at any length", async (context) => {
  const service = start(context, project(context, { "tools.yaml": yaml.replace("64K", "4M") }));
  const letters = String.fromCodePoint(...Array(0x180).keys(), 0x2028, 0xffff, 0x1f600).slice(1);
  for (const text of ["", '"', letters.slice(0, 0x80), letters, "x".repeat(16_350), letters.repeat(2000)]) {
    assert.deepEqual(texts(await service.call("say", { text })), [text]);
  }
});

test("bad messages over HTTP", async (context) => {
  const service = await listen(context, project(context, { "tools.yaml": yaml }));
  for (const headers of [{}, { "Transfer-Encoding": "chunked" }]) {
    for (const [body, status, code, message] of malformed) {
      const reply = await service.post(body, { headers });
      assert.deepEqual([reply.status, reply.json.error.code], [status, code]);
      assert.match(reply.json.error.message, message);
    }
  }
  const say = toolCall("say", { text: "a" });
  assert.match((await service.post(`\uFEFF${JSON.stringify(say)}`)).json.error.message, /byte-order mark/);
  for (const [headers, status] of [
    [{ "Content-Length": String(2 ** 40) }, 413],
    ...["text/plain", "application/json; x", "application/json x", "application/json; a=1; a=2"].map((type) => [{ "Content-Type": type }, 415]),
    [{ "Content-Type": "application/json; charset=utf-8" }, 200],
    [{ "Mcp-Name": "echo" }, 400],
    [{ "Mcp-Name": `=?base64?${btoa("say")}?=` }, 200],
    [{ "MCP-Protocol-Version": "1999-01-01" }, 400],
  ]) {
    const body = headers["Content-Length"] ? "" : say;
    assert.equal((await service.post(body, { headers })).status, status, JSON.stringify(headers));
  }
  assert.equal((await exchange(service.url, { headers: { "X-Pomerium-Jwt-Assertion": await mint() } })).status, 405);
  assert.deepEqual((await service.health()).json, { status: "ok" });
});

test("a client that opened at one replica goes on at another", async (context) => {
  const file = project(context, { "tools.yaml": yaml });
  const [first, second] = [await listen(context, file), await listen(context, file)];
  const opened = await first.post(request("initialize", { protocolVersion: "2025-06-18" }));
  assert.equal(opened.json.result.protocolVersion, "2025-06-18");
  const headers = { "Mcp-Session-Id": opened.headers["mcp-session-id"], "MCP-Protocol-Version": "2025-06-18" };
  assert.deepEqual(texts((await second.post(toolCall("say", { text: "a" }), { headers })).json.result), ["a"]);
});

test("32 clients that use the same ids each get their own answers", async (context) => {
  const service = await listen(context, project(context, { "tools.yaml": yaml }));
  const client = async (_, who) => {
    for (let id = 0; id < 6; ++id) {
      const { json } = await service.post({ ...toolCall("echo", { text: `${who} ${id}` }), id });
      assert.deepEqual([json.id, texts(json.result)], [id, [`${who} ${id}\n`]]);
    }
  };
  await Promise.all(Array.from({ length: 32 }, client));
});
