// An unsafe or mistaken declaration stops the service at its start, with the line.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import test from "node:test";
import { beside, guard, project } from "./support.mjs";

const serve = (...words) => spawnSync(guard, ["serve", ...words], { encoding: "utf8", timeout: 120_000 });
const head = "roots: {fixed: files, open: {path: files, writable: true}}\ndatabases: {main: {sqlite: a.db, schema: CREATE TABLE t (a)}}\n";
/** The first of these lines is line 6. */
const tool = (...lines) => `${head}tools:\n  t:\n    description: d\n${lines.map((line) => `    ${line}\n`).join("")}`;
const text = "slots: {x: text}";
const fine = "tools: {t: {description: d, command: ['true']}}\n";
const keys = (where) => `${fine}http:\n  pomerium: {audience: a.example.com, keys: "${where}"}\n`;
const listening = ["--listen", "127.0.0.1:0"];

for (const [name, yaml, line, message, options = ["--check"]] of [
  ["a slot for a shell", tool('command: [sh, -c, "{x}"]', text), 6, /runs code.*runs_code: true/],
  ["a slot joined into a script", tool('command: [sh, -c, "echo {x}"]', "runs_code: true", text), 6, /joined into/],
  ["text after a slot", tool('command: [cat, "{x}.txt"]', text), 6, /joined into/],
  ["stdin for an interpreter", tool("command: [perl]", "stdin: x", text), 6, /runs code/],
  ["an option that runs code", tool('command: [find, ., -exec, "{x}", ";"]', text), 6, /runs code/],
  ["a slot as the program", tool('command: ["{x}"]', text), 6, /constant program/],
  ["a slot as an option", tool('command: [ls, "-{x}"]', text), 6, /could become an option/],
  ["a command line", tool("command: ls -l"), 6, /list of arguments/],
  ["an absent program", tool("code: no-such-interpreter"), 6, /no program 'no-such-interpreter'/],
  ["an undeclared slot", tool('command: [echo, "{y}"]', text), 6, /no slot 'y'/],
  ["an unused slot", tool('command: [echo, "--a={y}"]', text), 6, /'x' has no hole/],
  ["a path with no root", tool('command: [cat, "{x}"]', "slots: {x: path}"), 6, /needs a root/],
  ["text as SQL", tool("query: SELECT a FROM t ORDER BY {x}", "database: main", text), 6, /'x'/],
  ["two statements", tool("query: SELECT 1; SELECT 2", "database: main"), 6, /statement/],
  ["a hole in a script", tool('template: "<script>{{x}}</script>"', "format: html"), 6, /'x'/],
  ["a slot as the host", tool('fetch: "https://{x}/a"'), 6, /host|origin/],
  ["a write to a fixed root", tool("file: write", "root: fixed"), 6, /writable: true/],
  ["a misspelt root", tool("file: read", "root: fixd"), 7, /did you mean 'fixed'/],
  ["a misspelt key", tool("code: sh", "group: [a]"), 7, /did you mean 'groups'/],
  ["no groups", tool("code: sh", "groups: []"), 7, /name a group/],
  ["two kinds", tool("code: sh", "file: read"), 5, /exactly one/],
  ["a check that would be ignored", tool("command: [echo, {x}]", "slots: {x: {type: text, pattern: a}}"), 7, /type pattern/],
  ["a bad default", tool("command: [echo, {x}]", "slots: {x: {type: choice, choices: [a], default: b}}"), 7, /default/],
  ["a time past the sandbox's", tool("code: sh", "timeout: 100"), 7, /longer than/],
  ["a repeated tool", `${tool("code: sh")}  t: {description: d, code: sh}\n`, 7, /twice/],
  ["a writable root that holds the file", `${fine}roots: {all: {path: ., writable: true}}\n`, 2, /could then replace/],
  ["a writable root that holds a root", `${fine}roots: {a: {path: files, writable: true}, b: files/inner}\n`, 2, /holds .*inner/],
  ["a bad size", `${fine}limits: {request_size: lots}\n`, 2, /not a size/],
  ["no tools", "version: 1\n", 1, /at least one tool/],
  ["HTTP with no authentication", fine, 1, /needs authentication/, listening],
  ["keys in the clear", keys("http://localhost.invalid/keys"), 3, /over https/, listening],
  ["keys that are none", keys("tools.yaml"), 3, /Key Set/, listening],
]) {
  test(`refuses ${name}`, (context) => {
    const file = project(context, { "tools.yaml": yaml, "files/inner/a": "" });
    const { status, stderr } = serve(file, ...options);
    assert.ok(stderr.startsWith(`weir-guard: ${file}:${line}: `), stderr);
    assert.match(stderr, message);
    assert.equal(status, 2);
  });
}

test("refuses a tools file that is reached through a link in a writable root", (context) => {
  const file = project(context, { "tools.yaml": `${fine}roots: {r: {path: ., writable: true}}\n`, "files/a": "" });
  fs.symlinkSync(file, beside(file, "files/link.yaml"));
  assert.match(serve(beside(file, "files/link.yaml"), "--check").stderr, /could then replace/);
});

test("accepts code that is asked for by name, and a file as Windows saves it", (context) => {
  const yaml = tool('command: [sh, -c, "{x}"]', "runs_code: true", text);
  const file = project(context, { "tools.yaml": `\ufeff${yaml.replaceAll("\n", "\r\n")}`, "files/a": "" });
  const { status, stderr } = serve("--check", file);
  assert.deepEqual([status, stderr], [0, ""]);
});

test("explains a bad command line", (context) => {
  const file = project(context, { "tools.yaml": keys("keys.json") });
  assert.match(serve().stderr, /give one tools file/);
  assert.match(serve(beside(file, "absent.yaml")).stderr, /absent.yaml: No such file/);
  for (const address of ["127.0.0.1", "127.0.0.1:70000"]) assert.match(serve(file, "--listen", address).stderr, /not an address/);
});
