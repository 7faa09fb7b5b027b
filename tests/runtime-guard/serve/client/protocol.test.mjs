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
  for (const [headers, status] of [
    [{ "Content-Length": String(2 ** 40) }, 413],
    [{ "Content-Type": "text/plain" }, 415],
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
