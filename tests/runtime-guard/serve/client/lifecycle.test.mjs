// Queueing, cancellation and draining. A held task runs until the test opens its gate, so nothing depends on timing.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import test from "node:test";
import { beside, guard, httpSection, listen, loopback, mint, project, request, start, texts, toolCall, until } from "./support.mjs";

const forever = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n";
const make = (context, limits = "", more = "") =>
  project(context, {
    "gates/none": "",
    "tools.yaml": `limits: {concurrency: 1, queue: 1, ${limits}}
roots: {gates: gates}
databases: {main: {sqlite: a.db, schema: CREATE TABLE IF NOT EXISTS t (a)}}
sandboxes: {default: {timeout: 300}}
${httpSection()}tools:
  say: {description: d, template: hello, format: plain}
  endless: {description: d, database: main, query: "${forever}", timeout: 0.2}
  hold:
    description: d
    command: [sh, -c, 'until [ -e "$0" ]; do sleep 0.05; done; echo through', {gate}]
    runs_code: true
    root: gates
    slots: {gate: text}
${more}`,
  });

function readOrEmpty(file) {
  try {
    return fs.readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

function heldTask(file) {
  const gate = `gate${randomUUID()}`;
  const runs = () => fs.readdirSync("/proc").some((pid) => /^\d/.test(pid) && readOrEmpty(`/proc/${pid}/cmdline`).includes(gate));
  return {
    message: toolCall("hold", { gate }),
    runs,
    started: () => until("the task runs", runs),
    gone: () => until("the task is gone", () => !runs()),
    open: () => fs.writeFileSync(beside(file, `gates/${gate}`), ""),
  };
}
const cancel = ({ id }) => ({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });

async function holdOverStdio(context, limits) {
  const file = make(context, limits);
  const [service, task] = [start(context, file), heldTask(file)];
  service.send(task.message);
  await task.started();
  return { service, task };
}

async function holdOverHttp(context, options, limits) {
  const file = make(context, limits);
  const [service, task] = [await listen(context, file), heldTask(file)];
  const answer = service.post(task.message, options);
  await task.started();
  return { service, task, answer };
}

test("stdio: past the queue a call is refused, and a cancelled one gives up its place", async (context) => {
  const { service, task } = await holdOverStdio(context);
  const [queued, surplus, ping] = [toolCall("say"), toolCall("say"), request("ping")];
  [queued, surplus, ping].forEach(service.send);
  assert.match((await service.reply(surplus.id)).error.message, /queue is full/);
  assert.deepEqual((await service.reply(ping.id)).result, {});
  service.send(cancel(queued));
  await service.logged({ tool: "say", outcome: "cancelled" });
  const next = service.call("say");
  service.send(cancel(task.message));
  await task.gone();
  assert.deepEqual(texts(await next), ["hello"]);
  assert.ok(!service.replies.some(({ id }) => id === queued.id || id === task.message.id));
});

test("stdio: calls are answered after the input ends", async (context) => {
  const { service, task } = await holdOverStdio(context, "drain: 300");
  service.child.stdin.end();
  task.open();
  assert.deepEqual(texts((await service.reply(task.message.id)).result), ["through\n"]);
  assert.deepEqual(await service.exited, [0, null]);
});

for (const [name, end] of [
  ["a dropped client", ({ child }) => child.stdout.destroy()],
  ["killing the service", ({ child }) => child.kill("SIGKILL")],
]) {
  test(`stdio: ${name} ends the task`, async (context) => {
    const { service, task } = await holdOverStdio(context, "drain: 300");
    end(service);
    await task.gone();
    await service.exited;
  });
}

test("stdio: SIGTERM drains", async (context) => {
  const { service, task } = await holdOverStdio(context, "drain: 300");
  service.child.kill("SIGTERM");
  await service.logged({ event: "draining" });
  task.open();
  assert.deepEqual(texts((await service.reply(task.message.id)).result), ["through\n"]);
  assert.deepEqual(await service.exited, [0, null]);
});

test("stdio: SIGTERM ends the service though its client reads nothing", async (context) => {
  const child = spawn(guard, ["serve", make(context, "drain: 0.1")]);
  context.after(() => child.kill("SIGKILL"));
  // No pipe holds the answer, so once it has begun the service is stuck in writing it.
  child.stdin.write(`${JSON.stringify({ ...request("ping"), id: "x".repeat(3e6) })}\n`);
  await once(child.stdout, "readable");
  child.kill("SIGTERM");
  await until("the service has gone", () => child.exitCode !== null);
  assert.equal(child.exitCode, 0);
});

test("a query has a time limit, and a fetch can be cancelled", async (context) => {
  let state = "unasked";
  const origin = await loopback(context, (_, response) => {
    state = "asked";
    response.on("close", () => (state = "dropped"));
  });
  const service = start(context, make(context, "", `  get: {description: d, fetch: "http://${origin}/", timeout: 300}`));
  assert.match(texts(await service.call("endless"))[0], /ran out of time/);
  const get = toolCall("get");
  service.send(get);
  await until("the fetch arrives", () => state === "asked");
  service.send(cancel(get));
  await until("the fetch is dropped", () => state === "dropped");
  assert.deepEqual(texts(await service.call("say")), ["hello"]);
});

test("a worker's crash loses only its call", async (context) => {
  const { service, task } = await holdOverStdio(context);
  const { pid } = service.child;
  const worker = Number(readOrEmpty(`/proc/${pid}/task/${pid}/children`));
  assert.ok(worker > 0);
  process.kill(worker, "SIGKILL");
  assert.match(texts((await service.reply(task.message.id)).result)[0], /could not finish/);
  await task.gone();
  assert.deepEqual(texts(await service.call("say")), ["hello"]);
});

test("HTTP: past the queue a call is refused, and a dropped client ends its task", async (context) => {
  const dropping = new AbortController();
  const { service, task, answer } = await holdOverHttp(context, { signal: dropping.signal });
  const both = [service.post(toolCall("say")), service.post(toolCall("say"))];
  const surplus = await Promise.race(both);
  assert.deepEqual([surplus.status, surplus.headers["retry-after"]], [503, "1"]);
  assert.equal((await service.health()).status, 200);
  dropping.abort();
  await assert.rejects(answer);
  await task.gone();
  assert.deepEqual((await Promise.all(both)).map(({ status }) => status).sort(), [200, 503]);
});

test("HTTP: only its own client can cancel a call", async (context) => {
  const headers = { "Mcp-Session-Id": "mine" };
  const spared = await holdOverHttp(context, { headers });
  await spared.service.post(cancel(spared.task.message), { headers, token: await mint({ sub: "u-2" }) });
  await spared.service.post(cancel(spared.task.message), { headers: { "Mcp-Session-Id": "other" } });
  spared.task.open();
  assert.deepEqual(texts((await spared.answer).json.result), ["through\n"]);

  const { service, task, answer } = await holdOverHttp(context, { headers });
  await service.post(cancel(task.message), { headers });
  await task.gone();
  assert.equal((await answer).json, undefined);
});

test("HTTP: SIGTERM drains", async (context) => {
  const { service, task, answer } = await holdOverHttp(context, {}, "drain: 300");
  service.child.kill("SIGTERM");
  await service.logged({ event: "draining" });
  assert.deepEqual((await service.health()).json, { status: "draining" });
  assert.equal((await service.post(toolCall("say"))).status, 503);
  task.open();
  assert.deepEqual(texts((await answer).json.result), ["through\n"]);
  assert.deepEqual(await service.exited, [0, null]);
});

test("HTTP: a call that outlasts the drain is ended, and told so", async (context) => {
  const { service, task, answer } = await holdOverHttp(context, {}, "drain: 0.1");
  service.child.kill("SIGTERM");
  assert.match(texts((await answer).json.result)[0], /service stopped/);
  await task.gone();
  assert.deepEqual(await service.exited, [0, null]);
});
