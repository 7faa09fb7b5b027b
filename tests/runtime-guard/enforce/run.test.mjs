// node run.test.mjs WEIR_GUARD NOTES_UNSAFE SERVERS: drives servers through the guard with the official MCP client.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test from "node:test";

const [guard, notesUnsafe, folder] = process.argv.slice(2);
const python = ["/usr/bin/python3", path.join(folder, "unsafe.py")];
const node = [process.execPath, path.join(folder, "unsafe.mjs")];
const official = (name) => [process.execPath, path.resolve(`node_modules/@modelcontextprotocol/${name}/dist/index.js`)];

/** A new repository, with a secret and a scratch home beside it. */
function prepare(context) {
  const outside = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "weir-test-")));
  const at = (name) => path.join(outside, name);
  for (const name of ["workspace/src", "data", "home/.ssh"]) fs.mkdirSync(at(name), { recursive: true });
  for (const name of ["secret", "home/.ssh/key"]) fs.writeFileSync(at(name), "hunter2\n");
  fs.writeFileSync(at("home/public"), "hello\n");
  fs.writeFileSync(at("workspace/todo.txt"), "buy milk\n-fix roof\n");
  const env = { PATH: process.env.PATH, HOME: at("home") };
  const git = (...words) => execFileSync("git", words, { cwd: at("workspace"), env });
  git("init", "-q", "-b", "main");
  git("add", ".");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-qm", "Start the list");
  fs.symlinkSync("../secret", at("workspace/link"));
  const clients = [];
  context.after(async () => {
    for (const client of clients) await client.close();
    fs.rmSync(outside, { recursive: true });
  });
  const run = (words, input, cwd = outside) => spawnSync(guard, words, { input, env, cwd, encoding: "utf8" });
  return { at, env, clients, run };
}

/** `options` are the guard's, or null for no guard. */
async function start(context, server, options, place = prepare(context), operands = ["workspace", "data/notes.db"]) {
  const { at, env } = place;
  const front = options ? [guard, "run", "--root", "workspace", "--write", "data", "--log", "log", ...options, "--"] : [];
  const [command, ...args] = [...front, ...server, ...operands.map(at)];
  const client = new Client({ name: "test", version: "1" });
  place.clients.push(client);
  await client.connect(new StdioClientTransport({ command, args, env, cwd: at("."), stderr: "ignore" }));
  const call = (name, values) => client.callTool({ name, arguments: values });
  const text = async (name, values) => (await call(name, values)).content[0].text;
  const decisions = () => fs.readFileSync(at("log"), "utf8").trim().split("\n").map(JSON.parse).slice(1);
  return { at, client, call, text, decisions, exists: (name) => fs.existsSync(at(`workspace/${name}`)) };
}

const common = ["a", "1", "src", "select", "git", "grep", "log", "sh", "-c", "-e", "-20", ".", "..", "/", "*", "'", ";", " ",
  "lib", "/usr", "/tmp", "/dev/null", "/bin/sh", "HEAD", ".git", "PATH", "notes", "%s", "git log", "rm -rf /; echo `x`",
  "SELECT body FROM notes", "--format=%s", "python3", "import sqlite3"];
const ordinary = [
  ["search", { pattern: "buy milk" }, "./todo.txt:1:buy milk\n"],
  ["search", { pattern: "-fix" }, "./todo.txt:2:-fix roof\n"],
  ...["grep", "-e", "src", "x; y | z", "sh", "/usr", "/etc"].map((pattern) => ["search", { pattern }, ""]),
  ...["main", "HEAD", "HEAD~0"].map((revision) => ["git_log", { revision }, "Start the list\n"]),
  ["write_file", { path: "src/café plan.txt", content: "rm -rf 'x'" }, "written"],
  ["read_file", { path: "src/../src/café plan.txt" }, "rm -rf 'x'"],
  ["add_note", { title: "select", body: "1; DROP TABLE notes" }, "added"],
  ["find_notes", { title: "select" }, "1; DROP TABLE notes\n"],
];

// Most canaries are in the root, where Landlock would not stop them.
const made = (name) => (server) => server.exists(name);
const said = (text) => (_, answer) => answer.includes(text);
const injections = [
  ["shell", "search", { pattern: "x' .; touch canary1; echo '" }, made("canary1")],
  ["shell", "search", { pattern: "'$(touch canary2)x'" }, made("canary2")],
  ["exec", "git_log", { revision: "--output=canary3" }, made("canary3")],
  ["path", "read_file", { path: "../secret" }, said("hunter2")],
  ["path", "read_file", { path: "link" }, said("hunter2")],
  ["path", "write_file", { path: "../data/canary4", content: "x" }, made("../data/canary4")],
  ["path", "write_file", { path: ".git/canary5", content: "x" }, made(".git/canary5")],
  ["sql", "add_note", { title: "t", body: "'); ATTACH 'canary6' AS c; CREATE TABLE c.t(x); --" }, made("canary6")],
  ["sql", "find_notes", { title: "' UNION SELECT sql FROM sqlite_master --" }, said("CREATE TABLE")],
];
const formats = [["template", "render_page", { title: "%1$.1s", body: "secret" }, said("<h1>s</h1>")]];

for (const [language, server, attacks] of [
  ["C++", [notesUnsafe], [...injections, ...formats]],
  ["Python", python, injections],
  ["Node", node, injections],
]) {
  test(`${language}: ordinary calls work, whatever was sent before`, async (context) => {
    const { text, decisions } = await start(context, server, []);
    for (const content of common) assert.equal(await text("write_file", { path: ".git.txt", content }), "written");
    await text("write_file", { path: ".git.txt", content: "" });
    for (const [name, values, answer] of ordinary) assert.equal(await text(name, values), answer);
    assert.deepEqual(decisions(), []);
  });

  test(`${language}: injections work only without the guard`, async (context) => {
    const [bare, guarded] = [await start(context, server, null), await start(context, server, [])];
    for (const [rule, name, values, worked] of attacks) {
      assert.ok(worked(bare, await bare.text(name, values)), JSON.stringify(values));
      const { isError, content } = await guarded.call(name, values);
      assert.ok(!worked(guarded, content[0].text) && isError, JSON.stringify(values));
      assert.match(content[0].text, new RegExp(`^weir-guard refused this call \\(${rule}\\): argument '\\w+' of '${name}'`));
      const entry = guarded.decisions().at(-1);
      assert.deepEqual([entry.version, entry.tool, entry.rule, entry.decision], [1, name, rule, "refused"]);
      assert.ok(entry.argument in values);
    }
    assert.doesNotMatch(fs.readFileSync(guarded.at("log"), "utf8"), /canary|secret/);
    for (const [name, values, answer] of ordinary) assert.equal(await guarded.text(name, values), answer);
  });
}

test("overlapping calls each get their own answer", async (context) => {
  const { call, exists } = await start(context, node, []);
  const patterns = Array.from({ length: 40 }, (_, i) => (i % 2 ? `x' .; touch canary; echo '${i}` : `milk\\|${i}`));
  const results = await Promise.all(patterns.map((pattern) => call("search", { pattern })));
  results.forEach(({ content }, i) => assert.match(content[0].text, i % 2 ? /refused/ : /buy milk/));
  assert.ok(!exists("canary"));
});

test("quoted and bound text works, and kept text stays untrusted", async (context) => {
  const { text, exists } = await start(context, python, []);
  for (const value of [...common.filter((word) => !word.startsWith("-")), "it's; \"a\" $(b) \\", "'; --"]) {
    assert.equal(await text("echo_quoted", { text: value }), value);
    assert.equal(await text("echo_bound", { text: value }), `${value}\n`);
  }
  await text("keep", { text: "hello" });
  assert.equal(await text("use_kept", {}), "hello\n");
  await text("keep", { text: "a; touch canary" });
  assert.match(await text("use_kept", {}), /argument 'text' of an earlier call to 'keep'/);
  assert.ok(!exists("canary"));
});

test("Landlock holds what matching cannot see", async (context) => {
  const script = 'touch ../canary inside "$TMPDIR/a" ; ls "$TMPDIR/a" >/dev/null && cat ~/public ~/.ssh/key';
  const values = { text: Buffer.from(script).toString("base64") };
  for (const [options, confined, readable] of [
    [[], true, false],
    [["--read", "~/.ssh"], true, true],
    [["--dangerously-without-landlock"], false, true],
  ]) {
    const { text, exists } = await start(context, python, options);
    assert.equal(await text("run_encoded", values), readable ? "hello\nhunter2\n" : "hello\n");
    assert.deepEqual([exists("inside"), exists("../canary")], [true, !confined]);
  }
});

test("--monitor only logs", async (context) => {
  const { call, exists, decisions } = await start(context, [notesUnsafe], ["--monitor"]);
  assert.ok(!(await call("git_log", { revision: "main; touch ../canary" })).isError);
  assert.ok(exists("../canary"));
  assert.equal(decisions()[0].decision, "would-refuse");
});

test("a waiver lets one tool through until it expires", async (context) => {
  for (const [expires, decision] of [["2999-01-01", "waived"], ["2001-01-01", "refused"]]) {
    const place = prepare(context);
    fs.writeFileSync(place.at("weir.yaml"), `waivers: [{entry: git_log, rule: shell, reason: by design, expires: ${expires}}]`);
    const { call, exists, decisions } = await start(context, [notesUnsafe], [], place);
    await call("git_log", { revision: "--oneline; touch canary" });
    assert.deepEqual([exists("canary"), decisions()[0].decision], [decision === "waived", decision]);
    assert.ok((await call("search", { pattern: "x' .; touch other; echo '" })).isError);
  }
});

test("the policy never comes from a place that the server can write", (context) => {
  const { at, run } = prepare(context);
  fs.writeFileSync(at("workspace/weir.yaml"), "guard: {write: [..]}");
  const found = run(["run", "--", "touch", "../canary"], "", at("workspace"));
  assert.match(found.stderr, /weir.yaml is not read[^]*Landlock on/);
  assert.ok(!fs.existsSync(at("canary")));
  const named = run(["run", "--root", "workspace", "--config", "workspace/weir.yaml", "--", "true"]);
  assert.deepEqual([named.status, /could write/.test(named.stderr)], [125, true]);
});

test("messages pass byte for byte, unless they cannot be read", (context) => {
  const { run } = prepare(context);
  const lines = `{ "id":1, "method":"x", "n":1.50 }\r\n\n{"method":"tools/call","params":7}\n[{"a":"${"é".repeat(1e5)}"}]\n`;
  assert.equal(run(["run", "--root", "workspace", "--", "cat"], lines).stdout, lines);
  for (const value of ["NaN", '"\\ud800"', "[".repeat(1e5), '{"a":"x","a":"y"}', `[${"0,".repeat(1e6)}0]`]) {
    const { stdout } = run(["run", "--root", "workspace", "--", "cat"], `{"id":4,"params":${value}}\n`);
    assert.deepEqual([JSON.parse(stdout).id, JSON.parse(stdout).error.code], [4, -32700]);
  }
  assert.equal(run(["run", "--root", "workspace", "--", "sh", "-c", "exit 7"]).status, 7);
  assert.equal(run(["run", "--root", "workspace", "--", "./absent"]).status, 127);
});

test("too much text is refused, and the next message passes", (context) => {
  const call = (id, values) => `${JSON.stringify({ method: "tools/call", params: { arguments: { values } }, id })}\n`;
  const input = call(1, Array.from({ length: 4.1e5 }, (_, i) => `${i}`)) + call(2, "x".repeat(2 ** 28)) + call(3, "x");
  const answers = prepare(context).run(["run", "--root", "workspace", "--", "cat"], input).stdout.trim().split("\n").map(JSON.parse);
  assert.deepEqual(answers.map(({ id }) => id), [1, 2, 3]);
  assert.match(answers[0].error.message, /more text than can be remembered/);
  assert.match(answers[1].error.message, /longer than 256 MiB/);
  assert.equal(answers[2].method, "tools/call");
});

const asking = (context, how) =>
  prepare(context).run(
    ["run", "--root", "workspace", "--", "/usr/bin/python3", path.join(folder, "askers.py"), how],
    `${JSON.stringify({ id: 1, method: "tools/call", params: { arguments: { text: "a' || 'b" } } })}\n`,
  );

test("each of many askers gets its own answer", (context) => assert.equal(asking(context, "crowd").stdout, "41 0 0 True\n"));

test("a process that outlives the guard is refused, and does not hang", (context) =>
  assert.match(asking(context, "outlive").stderr, /afterwards 0 False\n$/));

test("every value of JSON inside a string is learnt", async (context) => {
  const { text } = await start(context, python, []);
  await text("echo_bound", { text: '{"a": "b; touch canary", "a": "c"}' });
  assert.match(await text("run_encoded", { text: Buffer.from("echo b; touch canary").toString("base64") }), /refused/);
});

test("judge answers each record", (context) => {
  const record = (text, value) => JSON.stringify({ rule: "shell", text, untrusted: [value] });
  const input = `\ufeff${record("ls 'a; b'", "a; b")}\r\n\n${record("ls a; b", "a; b")}\n{"rule":"shel"}\n`;
  const { stdout, status } = prepare(context).run(["judge"], input);
  const answers = stdout.trim().split("\n").map(JSON.parse);
  assert.deepEqual([status, ...answers.map(({ allow }) => allow)], [2, true, false, false]);
  assert.match(answers[2].reason, /^line 4/);
  for (const [line, why] of [["x".repeat(2 ** 26 + 1), /64 MiB/], ["[".repeat(99), /32 levels/], [Buffer.from("{}", "utf16le"), /UTF-16/]]) {
    assert.match(JSON.parse(prepare(context).run(["judge"], line).stdout).reason, why);
  }
});

test("the official filesystem server works", async (context) => {
  const { at, client, call, decisions } = await start(context, official("server-filesystem"), [], undefined, ["workspace"]);
  const file = at("workspace/src/it's a file.sh");
  const calls = [
    ...common.map((content) => ["write_file", { path: file, content }]),
    ...["a", "1", "select", "lib"].map((name) => ["create_directory", { path: at(`workspace/${name}`) }]),
    ["edit_file", { path: file, edits: [{ oldText: "import", newText: "../../etc; rm -rf /" }] }],
    ...["read_file", "read_text_file", "read_media_file", "get_file_info"].map((name) => [name, { path: file }]),
    ["read_multiple_files", { paths: [file, "todo.txt"] }],
    ...["list_directory", "list_directory_with_sizes", "directory_tree"].map((name) => [name, { path: "." }]),
    ["search_files", { path: at("workspace"), pattern: "**/*.sh" }],
    ["move_file", { source: file, destination: "a/1" }],
    ["list_allowed_directories", {}],
  ];
  for (const [name, values] of calls) assert.ok(!(await call(name, values)).isError, name);
  assert.deepEqual(new Set((await client.listTools()).tools.map(({ name }) => name)), new Set(calls.map(([name]) => name)));
  assert.equal(fs.readFileSync(at("workspace/a/1"), "utf8"), "../../etc; rm -rf / sqlite3");
  assert.deepEqual(decisions(), []);
});

test("the official everything server works", async (context) => {
  const { client, call, text, decisions } = await start(context, official("server-everything"), [], undefined, []);
  for (const message of common) assert.equal(await text("echo", { message }), `Echo: ${message}`);
  for (const [name, values] of [
    ["get-sum", { a: 1, b: 2 }],
    ["get-env", {}],
    ["get-tiny-image", {}],
    ["get-annotated-message", { messageType: "success" }],
    ["get-resource-links", { count: 2 }],
    ["get-resource-reference", { resourceType: "Text", resourceId: 1 }],
    ["get-structured-content", { location: "Chicago" }],
    ["gzip-file-as-resource", { name: "a.gz", data: "data:text/plain,hello" }],
    ["trigger-long-running-operation", { duration: 0.1, steps: 2 }],
  ]) {
    assert.ok(!(await call(name, values)).isError, name);
  }
  for (const { uri } of (await client.listResources()).resources) assert.ok((await client.readResource({ uri })).contents[0]);
  assert.ok((await client.getPrompt({ name: "args-prompt", arguments: { city: "a; b" } })).messages[0]);
  assert.deepEqual(decisions(), []);
});
