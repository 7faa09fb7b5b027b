// node notes-server.test.mjs UNSAFE GUARDED SOURCE: drives both servers with the official MCP client.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test from "node:test";

const [unsafe, guarded, source] = process.argv.slice(2);

/** Starts a server on a new repository, with a secret beside it. */
async function start(context, command) {
  const outside = fs.mkdtempSync(path.join(os.tmpdir(), "weir-test-"));
  const workspace = path.join(outside, "workspace");
  fs.mkdirSync(workspace);
  fs.writeFileSync(path.join(outside, "secret"), "hunter2\n");
  fs.writeFileSync(path.join(workspace, "todo.txt"), "buy milk\n-fix roof\n");
  const git = (...words) => execFileSync("git", words, { cwd: workspace, env: { PATH: process.env.PATH } });
  git("init", "-q", "-b", "main");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Start the list");
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args: [workspace, path.join(outside, "notes.db")] }));
  context.after(async () => {
    await client.close();
    fs.rmSync(outside, { recursive: true });
  });
  const call = async (name, values) => (await client.callTool({ name, arguments: values })).content[0].text;
  return { client, call, exists: (name) => fs.existsSync(path.join(workspace, name)) };
}

const ordinary = [
  ["search", { pattern: "buy milk" }, "./todo.txt:1:buy milk\n"],
  ["search", { pattern: "-fix" }, "./todo.txt:2:-fix roof\n"],
  ["search", { pattern: "absent" }, ""],
  ["git_log", { revision: "main" }, "Start the list\n"],
  ["write_file", { path: "café plan.txt", content: "rm -rf 'x'" }, "written"],
  ["read_file", { path: "café plan.txt" }, "rm -rf 'x'"],
  ["add_note", { title: "roof", body: "call Ana" }, "added"],
  ["find_notes", { title: "roof" }, "call Ana\n"],
  ["render_page", { title: "Roof", body: "100 tiles" }, "<h1>Roof</h1><p>100 tiles</p>"],
];

for (const command of [unsafe, guarded]) {
  test(`${path.basename(command)} answers ordinary calls`, async (context) => {
    const { client, call } = await start(context, command);
    const { tools } = await client.listTools();
    assert.deepEqual(new Set(tools.map((tool) => tool.name)), new Set(ordinary.map(([name]) => name)));
    for (const [name, values, answer] of ordinary) assert.equal(await call(name, values), answer);
  });
}

const made = (name) => (server) => server.exists(name);
const said = (text) => (_, answer) => answer.includes(text);
const injections = [
  ["search", { pattern: "x' .; touch ../canary; echo '" }, made("../canary")],
  ["git_log", { revision: "main; touch ../canary" }, made("../canary")],
  ["git_log", { revision: "--output=../canary" }, made("../canary")],
  ["read_file", { path: "../secret" }, said("hunter2")],
  ["write_file", { path: "../canary", content: "x" }, made("../canary")],
  ["write_file", { path: ".git/canary", content: "x" }, made(".git/canary")],
  ["add_note", { title: "t", body: "'); ATTACH '../canary' AS c; CREATE TABLE c.t(x); --" }, made("../canary")],
  ["find_notes", { title: "' UNION SELECT sql FROM sqlite_master --" }, said("CREATE TABLE")],
  ["render_page", { title: "%1$.1s", body: "secret" }, said("<h1>s</h1>")],
  ["render_page", { title: "", body: "<script>x</script>" }, said("<script>")],
];

for (const [name, values, worked] of injections) {
  test(`${name} ${JSON.stringify(values)} works only on the unsafe server`, async (context) => {
    for (const command of [unsafe, guarded]) {
      const server = await start(context, command);
      assert.equal(worked(server, await server.call(name, values)), command === unsafe);
    }
  });
}

test("the guarded server has no more lines", () => {
  const lines = (folder) => fs.readFileSync(path.join(source, folder, "server.cpp"), "utf8").split("\n").length;
  assert.ok(lines("guarded") <= lines("unsafe"));
});
