// The official clients, old and new, list and call each kind of tool over each transport.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import test from "node:test";
import { beside, current, example, guard, listen, loopback, mint, olderClient, project, start, texts } from "./support.mjs";

const older = (name) => createRequire(path.join(olderClient, "x.js"))(`@modelcontextprotocol/sdk/client/${name}.js`);
const about = { name: "test", version: "1" };
const clients = {
  [current]: {
    make: () => new Client(about, { versionNegotiation: { mode: { pin: current } } }),
    Stdio: StdioClientTransport,
    Http: StreamableHTTPClientTransport,
  },
  initialize: {
    make: () => new (older("index").Client)(about),
    Stdio: older("stdio").StdioClientTransport,
    Http: older("streamableHttp").StreamableHTTPClientTransport,
  },
};
const accessKey = "AKIA" + "Q3EGRZ7X4NB2WKLM";

function copyOfExample(context, change = (text) => text) {
  const read = (name) => fs.readFileSync(path.join(example, name), "utf8");
  return project(context, {
    "tools.yaml": change(read("tools.yaml")),
    "handbook/on-call.txt": read("handbook/on-call.txt"),
    "workspace/.gitkeep": "",
  });
}

const rollBack = "./on-call.txt:2:Roll back first, and look for the cause afterwards.\n";
const ordinary = [
  ["search_handbook", { text: "roll BACK", ignore_case: true }, rollBack],
  ["search_handbook", { text: "--version; $(id)" }, ""],
  ["write_file", { path: "café plan.txt", content: "rm -rf 'x'\n" }, "done"],
  ["run_shell", { code: "cat\ntr a-z A-Z < café*.txt > loud.txt\necho made" }, "made\n"],
  ["read_file", { path: "loud.txt" }, "RM -RF 'X'\n"],
  ["list_files", {}, /"name":"loud.txt","type":"file","size":11/],
  ["add_note", { title: "x'); DROP TABLE notes; --", body: "é\n" }, '{"columns":["id"],"rows":[[1]]}'],
  ["find_notes", { text: "DROP" }, `{"columns":["id","title","body"],"rows":[[1,"x'); DROP TABLE notes; --","é\\n"]]}`],
  ["ask_notes", { sql: "SELECT count(*) n, 1.5 f, NULL z FROM notes" }, '{"columns":["n","f","z"],"rows":[[1,1.5,null]]}'],
  ["render_report", { title: "<b>", points: [{ point: "{{title}}" }] }, "<h1>&lt;b&gt;</h1><ul><li>&#123;&#123;title}}</li></ul>"],
  ["fetch_page", { page: "team/a b?c" }, "page /team/a%20b%3Fc"],
];
const refused = [
  ["search_handbook", { text: "x", path: "../tools.yaml" }, /'path' refused \(outside-root\)/],
  ["search_handbook", { text: "x", limit: 101 }, /'limit' refused/],
  ["search_handbook", { text: "x", limt: 1 }, /did you mean 'limit'/],
  ["read_file", { path: "../notes.db" }, /outside-root/],
  ["read_file", {}, /'path' refused \(missing\)/],
  ["write_file", { path: ".git/hooks/pre-commit", content: "x" }, /'path' refused/],
  ["run_shell", { code: "echo oops >&2; exit 3" }, /^oops\nexit status 3$/],
  ["find_notes", { text: "", order: "id; DELETE FROM notes" }, /'order' refused/],
  ["ask_notes", { sql: "DELETE FROM notes" }, /refused/],
  ["fetch_page", { page: "missing" }, /HTTP status 404/],
];

for (const [revision, { make, Stdio, Http }] of Object.entries(clients)) {
  for (const transport of ["stdio", "http"]) {
    test(`the example, by ${revision} over ${transport}`, async (context) => {
      const wiki = await loopback(context, (request, response) =>
        response.writeHead(request.url === "/missing" ? 404 : 200).end(`page ${request.url}`),
      );
      const file = copyOfExample(context, (text) =>
        text.replace("127.0.0.1:8089", wiki).replace(/keys: https:.*/, "keys: keys.json"),
      );
      const client = make();
      context.after(() => client.close());
      const requestInit = { headers: { "X-Pomerium-Jwt-Assertion": await mint() } };
      await client.connect(
        transport === "stdio"
          ? new Stdio({ command: guard, args: ["serve", file], stderr: "ignore" })
          : new Http(new URL((await listen(context, file)).url), { requestInit }),
      );
      const { tools } = await client.listTools();
      assert.deepEqual(new Set(tools.map((tool) => tool.name)), new Set(ordinary.map(([name]) => name)));
      assert.deepEqual(tools[0].inputSchema, {
        type: "object",
        additionalProperties: false,
        required: ["text"],
        properties: {
          ignore_case: { type: "boolean" },
          limit: { type: "integer", minimum: 1, maximum: 100, default: 20, description: "The most lines from one file" },
          text: { type: "string", maxLength: 1024, description: "Taken literally" },
          path: { type: "string", maxLength: 4095, default: ".", description: "A file or folder" },
        },
      });
      for (const row of [...ordinary, ...refused]) {
        const [name, values, expected] = row;
        const result = await client.callTool({ name, arguments: values });
        (expected instanceof RegExp ? assert.match : assert.equal)(texts(result).join("|"), expected);
        assert.equal(result.isError, refused.includes(row), name);
      }
      await assert.rejects(client.callTool({ name: "absent", arguments: {} }), /no tool 'absent'/);
    });
  }
}

test("the example runs unchanged", async (context) => {
  const service = start(context, copyOfExample(context));
  assert.deepEqual(texts(await service.call("search_handbook", { text: "Roll" })), [rollBack]);
});

test("output is scanned, whichever tool it comes from", async (context) => {
  const file = copyOfExample(context);
  const service = start(context, file);
  await service.call("write_file", { path: "key.txt", content: `id ${accessKey}` });
  await service.call("add_note", { title: "key", body: accessKey });
  for (const [name, values] of [
    ["run_shell", { code: "cat key.txt" }],
    ["read_file", { path: "key.txt" }],
    ["find_notes", { text: "key" }],
  ]) {
    const [text, note] = texts(await service.call(name, values));
    assert.match(text, /\[held back: credential\]/);
    assert.match(note, /held back .*credential/);
    assert.ok(!(text + note).includes(accessKey));
  }
  const [note] = texts(await service.call("run_shell", { code: "echo '=cmd|x!A1,b' > sheet.csv" }));
  assert.match(note, /held back sheet.csv.*formula/);
  assert.ok(!fs.existsSync(beside(file, "workspace/sheet.csv")));
  assert.deepEqual(texts(await service.call("run_shell", { code: "printf 'a\\377b'" })), ["a\ufffdb"]);
});

test("the other operations and options", async (context) => {
  const api = await loopback(context, (request, response) => response.end(request.headers["x-key"]));
  const operations = ["read", "stat", "walk", "append", "make_directory", "rename", "remove"];
  const file = project(context, {
    "files/blob": Buffer.from([0xff, 0xfe]),
    "tools.yaml": `roots: {files: {path: files, writable: true}}
databases: {main: {sqlite: a.db, schema: CREATE TABLE t (a)}}
limits: {result_size: 8K}
sandboxes: {small: {max_output: 1K}}
tools:
${operations.map((name) => `  ${name}: {description: d, file: ${name}, root: files}`).join("\n")}
  sort: {description: d, command: [sort], stdin: lines, slots: {lines: text}}
  words:
    description: d
    command: [echo, {word}]
    slots: {word: {type: pattern, pattern: "[a-z]+", max_items: 2, default: [a, b]}}
  perl: {description: d, code: perl, env: {WHO: me}}
  slow: {description: d, code: sh, timeout: 0.2}
  loud: {description: d, command: ["yes"], sandbox: small}
  insert: {description: d, database: main, query: "INSERT INTO t VALUES (:a)"}
  api: {description: d, fetch: {within: ["http://${api}"]}, headers: {X-Key: {env: API_KEY}}}
`,
  });
  const service = start(context, file, [], { API_KEY: "sesame" });
  for (const [name, values, expected, isError = false] of [
    ["make_directory", { path: "a/b" }, /^done$/],
    ["append", { path: "a/b/c", content: "12" }, /^done$/],
    ["rename", { path: "a/b/c", to: "a/d" }, /^done$/],
    ["stat", { path: "a/d" }, /"size":2,/],
    ["remove", { path: "a/b" }, /^done$/],
    ["walk", { path: "a" }, /^\[\{"name":"a\/d"[^{]*\]$/],
    ["read", { path: "blob" }, /not UTF-8/, true],
    ["sort", { lines: "b\na\n" }, /^a\nb\n$/],
    ["words", {}, /^a b\n$/],
    ["words", { word: ["x", "Y"] }, /must match/, true],
    ["perl", { code: 'print "$ENV{WHO} [$ENV{API_KEY}]"' }, /^me \[\]$/],
    ["perl", { code: 'print "x" x 9000' }, /longer than 8192 bytes/, true],
    ["slow", { code: "sleep 600" }, /ran out of time/, true],
    ["loud", {}, /^(y\n)+\|the program wrote too much/, true],
    ["insert", { a: null }, /^\{"changed":1\}$/],
    ["api", { url: `http://${api}/x` }, /^sesame$/],
    ["api", { url: `https://${api}/x` }, /refused/, true],
  ]) {
    const result = await service.call(name, values);
    assert.match(texts(result).join("|"), expected);
    assert.equal(result.isError, isError, name);
  }
});
