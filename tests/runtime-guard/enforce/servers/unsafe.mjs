// An MCP server in which every tool can be injected, and calls overlap: unsafe.mjs WORKSPACE DATABASE.
import { exec, execFile } from "node:child_process";
import fs from "node:fs/promises";
import path from "node:path";
import readline from "node:readline";

const [workspace, database] = process.argv.slice(2);
process.chdir(workspace);
const outputOf = (start, ...words) => new Promise((done) => start(...words, (_, output) => done(output)));

// Node 20 has no SQLite of its own, so a child runs the statement, which it gets on its standard input.
const runner = `import sqlite3, sys
database, text = sqlite3.connect(sys.argv[1]), sys.stdin.read()
database.execute("CREATE TABLE IF NOT EXISTS notes(title, body)")
for row in database.execute(text) if text.startswith("SELECT") else database.executescript(text): print(row[0])`;
const sql = (text) =>
  new Promise((done) => execFile("/usr/bin/python3", ["-c", runner, database], (_, output) => done(output)).stdin.end(text));

const tools = {
  search: ({ pattern }) => outputOf(exec, `grep -rnI --exclude-dir=.git -e '${pattern}' .`),
  git_log: ({ revision }) => outputOf(execFile, "git", ["log", "-20", "--format=%s", ...revision.split(" ")]),
  read_file: (values) => fs.readFile(path.resolve(workspace, values.path), "utf8"),
  write_file: (values) => fs.writeFile(path.join(workspace, values.path), values.content).then(() => "written"),
  add_note: ({ title, body }) => sql(`INSERT INTO notes VALUES ('${title}', '${body}')`).then(() => "added"),
  find_notes: ({ title }) => sql(`SELECT body FROM notes WHERE title = '${title}'`),
};

async function answer({ method, params }) {
  if (method === "initialize") {
    return { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "a", version: "1" } };
  }
  try {
    return { content: [{ type: "text", text: await tools[params.name](params.arguments) }] };
  } catch (error) {
    return { content: [{ type: "text", text: error.message }], isError: true };
  }
}

readline.createInterface({ input: process.stdin }).on("line", async (line) => {
  const request = JSON.parse(line);
  if ("id" in request) console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, result: await answer(request) }));
});
