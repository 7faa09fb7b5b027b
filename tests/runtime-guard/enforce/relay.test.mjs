// node relay.test.mjs WEIR_GUARD: each shape of MCP message that carries untrusted text, or that a refusal must take.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import test from "node:test";

const guard = process.argv[2];
const injection = "a; touch canary";
const shell = `echo ${injection}`;
const fine = { content: [] };

// It runs a message's `shell`, then says what the message's `say` holds, or else the message itself.
const puppet = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.shell) try { require("child_process").execSync(message.shell); } catch {}
  console.log(JSON.stringify(message.say ?? { heard: message }));
});`;

/** Returns a function that sends one message and gives the next line that the client gets. */
function start(context) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "weir-test-")));
  const child = spawn(guard, ["run", "--", process.execPath, "-e", puppet], { cwd: root, stdio: ["pipe", "pipe", "ignore"] });
  const lines = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  context.after(async () => {
    child.stdin.end();
    await once(child, "exit");
    const injected = fs.existsSync(path.join(root, "canary"));
    fs.rmSync(root, { recursive: true });
    assert.ok(!injected);
  });
  return async (message) => {
    child.stdin.write(`${typeof message === "string" ? message : JSON.stringify(message)}\n`);
    return JSON.parse((await lines.next()).value);
  };
}

const call = (id, params = {}) => ({ id, method: "tools/call", params: { name: "tool", ...params } });
const sampled = (text) => ({ role: "assistant", model: "m", content: { type: "text", text } });

for (const [method, params, argument] of [
  ["prompts/get", { name: "p", arguments: { city: injection } }, "city"],
  ["prompts/get", { name: injection }, "name"],
  ["resources/read", { uri: injection }, "uri"],
  ["resources/unsubscribe", { uri: injection }, "uri"],
  ["subscriptions/listen", { notifications: { resourceSubscriptions: [injection] } }, "uri"],
  ["completion/complete", { argument: { name: "a", value: injection } }, "argument"],
  ["completion/complete", { context: { arguments: { city: injection } } }, "city"],
  ["completion/complete", { ref: { type: "ref/resource", uri: injection } }, "uri"],
  ["completion/complete", { ref: { type: "ref/prompt", name: injection } }, "name"],
  ["resources/read", { inputResponses: { k: { action: "accept", content: { type: injection } } } }, "inputResponses"],
  ["acme/run", { arguments: { line: injection } }, "line"],
]) {
  test(`${method} ${JSON.stringify(params)} is learnt`, async (context) => {
    const { error } = await start(context)({ id: 1, method, params, shell, say: { id: 1, result: {} } });
    assert.match(error.message, new RegExp(`argument '${argument}' of '${method}'`));
  });
}

test("the protocol's own words, and a tool's name, are not untrusted", async (context) => {
  const send = start(context);
  const inputResponses = { head: sampled("hello"), tail: { action: "accept", content: { wc: "yes" } } };
  for (const program of ["true", "head", "tail", "wc", "text", "accept", "assistant"]) {
    const say = { id: 1, result: fine };
    assert.deepEqual(await send({ ...call(1, { name: "true", inputResponses }), shell: program, say }), say);
  }
});

test("a refusal is a complete result, even in place of the server's error", async (context) => {
  const request = { ...call(1, { arguments: { text: injection } }), shell, say: { id: 1, error: { code: -32603 } } };
  const { result, error } = await start(context)(request);
  assert.deepEqual([result.isError, result.resultType, error], [true, "complete", undefined]);
});

test("a call that asked for a task and got none is refused by an error", async (context) => {
  const request = { ...call(1, { arguments: { text: injection }, task: {} }), shell, say: { id: 1, error: { code: 1 } } };
  assert.match((await start(context)(request)).error.message, /weir-guard refused/);
});

test("a sampled answer is in flight until the call that asked for it ends", async (context) => {
  const send = start(context);
  await send(call(1));
  const { result } = await send({ id: 7, result: sampled("true"), shell: "true", say: { id: 1, result: fine } });
  assert.match(result.content[0].text, /argument 'content' of 'sampling'/);
  const { result: later } = await send({ ...call(2), shell: "true x", say: { id: 2, result: fine } });
  assert.deepEqual(later, fine);
});

test("of two calls, the one that fails gets a sampled answer's refusal", async (context) => {
  const send = start(context);
  for (const id of [1, 2]) await send(call(id));
  assert.deepEqual((await send({ id: 7, result: sampled(injection), shell, say: { id: 1, result: fine } })).result, fine);
  assert.match((await send({ say: { id: 2, result: { isError: true } } })).result.content[0].text, /'sampling'/);
});

test("a task's strings are in flight until it ends, and its result is the refusal", async (context) => {
  const send = start(context);
  const about = (id, method, result) => ({ id, method, params: { taskId: "t" }, say: { id, result } });
  const created = { id: 1, result: { task: { taskId: "t", status: "working" } } };
  assert.deepEqual(await send({ ...call(1, { arguments: { text: injection }, task: {} }), say: created }), created);
  assert.equal((await send({ ...about(2, "tasks/get", { taskId: "t", status: "working" }), shell })).result.statusMessage, undefined);
  assert.match((await send(about(3, "tasks/get", { taskId: "t", status: "completed" }))).result.statusMessage, /'text' of 'tool'/);
  const { result } = await send(about(4, "tasks/result", fine));
  assert.match(result.content[0].text, /'text' of 'tool'/);
  assert.deepEqual(result._meta, { "io.modelcontextprotocol/related-task": { taskId: "t" } });
});

test("what is sent to a running task is learnt, and a notification carries the refusal", async (context) => {
  const send = start(context);
  await send({ ...call(1), say: { id: 1, result: { resultType: "task", taskId: "t", status: "input_required" } } });
  const params = { taskId: "t", inputResponses: { k: sampled(injection) } };
  await send({ id: 2, method: "tasks/update", params, say: { id: 2, result: {} } });
  const ended = { method: "notifications/tasks", params: { taskId: "t", status: "failed", error: { code: 1 } } };
  const { status, result, error } = (await send({ shell, say: ended })).params;
  assert.deepEqual([status, result.isError, error], ["completed", true, undefined]);
  assert.match(result.content[0].text, /'inputResponses' of 'tasks\/update'/);
  const next = await send({ ...call(3), shell, say: { id: 3, result: fine } });
  assert.match(next.result.content[0].text, /an earlier call/);
});

test("a subscription's strings are kept ones once it is acknowledged", async (context) => {
  const send = start(context);
  const say = { method: "notifications/subscriptions/acknowledged", params: { _meta: { "io.modelcontextprotocol/subscriptionId": 1 } } };
  await send({ id: 1, method: "subscriptions/listen", params: { notifications: { resourceSubscriptions: [injection] } }, say });
  assert.match((await send({ ...call(2), shell, say: { id: 2, result: fine } })).result.content[0].text, /an earlier call/);
});

test("the error for a message that cannot pass goes to whoever waits for it", async (context) => {
  const send = start(context);
  const { heard } = await send('{"id":7,"result":{"a":1,"a":2}}');
  assert.deepEqual([heard.id, heard.error.code], [7, -32700]);
  assert.deepEqual(await send('{"method":"n","params":{"a":1,"a":2}}\n{"say":"next"}'), "next");
  assert.deepEqual(Object.keys(await send("nonsense")), ["error", "jsonrpc"]);
  const values = Array.from({ length: 4.1e5 }, (_, i) => `${i}`);
  const batch = await send([call(1), { method: "n" }, call(2, { arguments: { values } })]);
  assert.deepEqual(batch.map(({ id, error }) => [id, error.code]), [[1, -32600], [2, -32600]]);
});
