// `query` and `select` tools on a PostgreSQL server of this test's own.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import test from "node:test";
import { guard, project, start, texts, toolCall, until } from "./support.mjs";

const program = (name) => path.join(process.env.WEIR_POSTGRES_BIN, name);
// PostgreSQL does not run as root.
const unprivileged = { cwd: "/", ...(process.getuid() === 0 && { uid: 65534, gid: 65534 }) };

async function freePort() {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

async function startPostgres(context) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "weir-test-"));
  fs.chmodSync(folder, 0o777);
  const data = path.join(folder, "data");
  const made = spawnSync(program("initdb"), ["-N", "-U", "weir", "-A", "trust", "-E", "UTF8", "--no-locale", data], unprivileged);
  assert.equal(made.status, 0, String(made.stderr));
  let server, exited, port;
  context.after(async () => {
    server.kill("SIGQUIT");
    await exited;
    fs.rmSync(folder, { recursive: true });
  });
  // Another test may take the port first. Its own socket tells this server from any other.
  const ask = (sql) => spawnSync(program("psql"), ["-XAt", "-h", folder, "-p", `${port}`, "-U", "weir", "-c", sql, "postgres"], { encoding: "utf8" }).stdout.trim();
  await until("PostgreSQL answers", async () => {
    if (!server || server.exitCode !== null) {
      port = await freePort();
      server = spawn(program("postgres"), ["-F", "-D", data, "-h", "127.0.0.1", "-p", `${port}`, "-k", folder], { ...unprivileged, stdio: "ignore" });
      exited = once(server, "exit");
    }
    return ask("SELECT 1") === "1";
  });
  return { ask, connection: `postgresql://weir:hunter2@127.0.0.1:${port}/postgres?application_name=tools` };
}

const tools = `databases:
  main:
    postgres: {env: DATABASE}
    schema: CREATE TABLE IF NOT EXISTS notes (id serial PRIMARY KEY, body text UNIQUE); CREATE TABLE IF NOT EXISTS secrets (a text)
tools:
  add: {description: d, database: main, query: "INSERT INTO notes (body) VALUES (:body) RETURNING id", slots: {body: text}}
  drop: {description: d, database: main, query: "DELETE FROM notes WHERE id IN (:ids)", slots: {ids: {type: integer, max_items: 5}}}
  list:
    description: d
    database: main
    query: SELECT id, body, id / 2.0::float8 AS half, NULL AS none FROM notes ORDER BY {order}
    slots: {order: {type: choice, choices: {new: id DESC, old: id}}}
  slow: {description: d, database: main, query: "INSERT INTO notes (body) SELECT 'late' FROM pg_sleep(600)", timeout: 600}
  brief: {description: d, database: main, query: "SELECT pg_sleep(600)", timeout: 0.2}
  ask: {description: d, database: main, select: [notes], max_rows: 3}
`;

test("PostgreSQL tools", async (context) => {
  const { ask, connection } = await startPostgres(context);
  const file = project(context, { "tools.yaml": tools });
  const service = start(context, file, [], { DATABASE: connection });
  const text = async (name, values) => texts(await service.call(name, values))[0];
  const json = async (name, values) => JSON.parse(await text(name, values));
  const count = (where) => ask(`SELECT count(*) FROM pg_stat_activity WHERE application_name = 'tools' AND ${where}`);
  const awkward = "é'); DROP TABLE notes; -- \\ \"$1\"";

  await context.test("values are bound, and rows keep their types", async () => {
    assert.deepEqual(await json("add", { body: awkward }), { columns: ["id"], rows: [[1]] });
    await json("add", { body: "two" });
    assert.deepEqual((await json("list", { order: "new" })).rows, [[2, "two", 1, null], [1, awkward, 0.5, null]]);
    assert.deepEqual([await json("drop", { ids: [] }), await json("drop", { ids: [2, 9] })], [{ changed: 0 }, { changed: 1 }]);
    assert.match(await text("list", { order: "id; SELECT 1" }), /order/);
    assert.match(await text("add", { body: awkward }), /duplicate key/);
    assert.match(await text("add", { body: "a\0b" }), /NUL/);
  });

  await context.test("the model's own SELECT reads only its tables", async () => {
    assert.deepEqual((await json("ask", { sql: "SELECT count(*) FROM notes" })).rows, [[1]]);
    for (const [sql, why] of [
      ["SELECT * FROM secrets", /only these tables/],
      ["DELETE FROM notes", /one SELECT/],
      ["SELECT pg_read_file('PG_VERSION')", /may not call/],
      ["SELECT generate_series(1, 4)", /more than 3 rows/],
    ]) {
      assert.match(await text("ask", { sql }), why);
    }
    assert.match(await text("ask", { sql: "SELECT 'ghp_' || repeat('a1B2', 9)" }), /held back/);
  });

  await context.test("a connection that the server closed while idle costs no call", async () => {
    ask("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'tools'");
    await until("the connections are gone", () => count("true") === "0");
    assert.equal((await json("list", { order: "old" })).rows.length, 1);
    assert.deepEqual((await json("ask", { sql: "SELECT 7" })).rows, [[7]]);
  });

  await context.test("cancelling a call, or its time limit, ends the statement", async () => {
    const slow = toolCall("slow");
    service.send(slow);
    await until("the statement runs", () => count("wait_event = 'PgSleep'") === "1");
    service.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: slow.id } });
    await until("the statement has ended", () => count("wait_event = 'PgSleep'") === "0");
    assert.equal(ask("SELECT count(*) FROM notes WHERE body = 'late'"), "0");
    assert.match(await text("brief"), /ran out of time/);
    await until("that one has ended too", () => count("wait_event = 'PgSleep'") === "0");
  });

  await context.test("a faulty query or connection stops the start, without the password", () => {
    const check = (yaml, DATABASE) =>
      spawnSync(guard, ["serve", project(context, { "tools.yaml": yaml }), "--check"], { env: { DATABASE }, encoding: "utf8" });
    assert.match(check(tools.replace("DELETE FROM notes", "DELETE FROM nodes"), connection).stderr, /tools.yaml:7: .*"nodes" does not exist/);
    for (const faulty of [connection.replace("/postgres?", "/absent?"), connection.replace("hunter2", "hunter2%zz"), connection.replace("127.0.0.1", "[::1")]) {
      const { status, stderr } = check(tools, faulty);
      assert.equal(status, 2);
      assert.match(stderr, /tools.yaml:3: /);
      assert.doesNotMatch(stderr, /hunter2/);
    }
  });
});
