// `weir lsp` as an editor drives it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Folder, WEIR, WEIR_SOURCE, server, tool, waiverFor } from '../cli/support.mjs';
import { Editor } from './client.mjs';

const cache = new Folder().path;
const [sink, entry] = ['src/run.c', 'src/bash.c'];

async function open(t, files = {}, words = []) {
  const folder = new Folder({ ...server, '.git/HEAD': '', ...files });
  const editor = new Editor(WEIR, folder.path, cache, words);
  t.after(() => editor.server.kill());
  await editor.start();
  await editor.settle(entry);
  return editor;
}

test('a finding shows at the sink and the entry, with its trace and the rule on hover', async (t) => {
  const editor = await open(t, { [sink]: server[sink].replace('  system', '  /* 😀 é */ system') });
  const [[atSink], [atEntry]] = [editor.diagnostics(sink), editor.diagnostics(entry)];
  assert.equal(editor.textAt(sink, atSink.range), 'system(line)');
  assert.equal(editor.textAt(entry, atEntry.range), 'bash');
  assert.deepEqual([atSink.code, atSink.severity, atEntry.severity], ['shell', 1, 2]);
  const trace = atSink.relatedInformation.map((step) => editor.name(step.location.uri));
  assert.deepEqual([trace[0], trace.at(-1)], [entry, sink]);
  const hover = async (position) =>
    (await editor.request('textDocument/hover', { textDocument: { uri: editor.uri(sink) }, position })).result;
  assert.match((await hover(atSink.range.start)).contents.value, /shell command[^]*Fix/);
  assert.equal(await hover({ line: 0, character: 0 }), null);
  assert.equal(await editor.stop(), 0);
});

test('an editor gets Markdown and quick fixes only if it asks for them', async (t) => {
  for (const hover of [undefined, { contentFormat: ['plaintext'] }, { contentFormat: ['plaintext', 'markdown'] }]) {
    const editor = new Editor(WEIR, new Folder(server).path, cache, ['--stdio', `--clientProcessId=${process.pid}`]);
    t.after(() => editor.server.kill());
    await editor.start({ rootPath: editor.folder, capabilities: { textDocument: { hover } } });
    await editor.settle(entry);
    const { range } = editor.diagnostics(sink)[0];
    const at = { textDocument: { uri: editor.uri(sink) }, position: range.start };
    const { contents } = (await editor.request('textDocument/hover', at)).result;
    assert.equal(contents.kind, 'plaintext');
    assert.match(contents.value, /^Weir shell: [^*]*$/);
    assert.deepEqual([editor.offered.codeActionProvider, await editor.actions(sink, range)], [false, []]);
  }
});

test('a folder that comes or goes, a module and a baseline of any name are watched', async (t) => {
  const folder = new Folder({ ...server, '.git/HEAD': '' });
  folder.weir(0, 'baseline', '--output', 'known.json');
  const editor = new Editor(WEIR, folder.path, cache, ['--baseline', 'known.json']);
  t.after(() => editor.server.kill());
  await editor.start({ rootUri: editor.uri('.'), capabilities: { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } } });
  await editor.settle(entry);
  const [registration] = editor.messages.find(({ method }) => method === 'client/registerCapability').params.registrations;
  assert.deepEqual(registration.registerOptions.watchers, [{ globPattern: '**/*' }]);
  const tell = async (name, type, severities) => {
    editor.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: editor.uri(name), type }] });
    await editor.until(() => editor.diagnostics(sink).map((each) => each.severity).sort().join() === severities);
  };
  folder.write({ 'src/more/other.c': tool('other') });
  await tell('src/more', 1, '1,4');
  fs.rmSync(folder.at('src/more'), { recursive: true });
  await tell('src/more', 3, '4');
  folder.write({ 'src/Other.CPPM': `extern "C" {\n${tool('other')}}\n` });
  await tell('src/Other.CPPM', 1, '1,4');
  folder.weir(0, 'baseline', '--output', 'known.json');
  await tell('known.json', 2, '4,4');
});

test('unsaved text in one file clears the finding in another, until it is closed', async (t) => {
  const editor = await open(t);
  await editor.settle(entry, server[entry].replace(/run\(.*/, 'run("date");'));
  assert.deepEqual([editor.diagnostics(sink), editor.diagnostics(entry)], [[], []]);
  editor.notify('textDocument/didClose', { textDocument: { uri: editor.uri(entry) } });
  await editor.until(() => editor.diagnostics(sink).length === 1);
  await editor.settle('src/never saved é.c', tool('fresh'));
  assert.equal(editor.diagnostics(sink).length, 2);
});

test('half-typed code and a burst of edits end in the diagnostics of the last text', async (t) => {
  const editor = await open(t);
  const before = editor.diagnostics(sink);
  await editor.settle(entry, `${server[entry]}\nvoid next(const char* a, {`);
  assert.match(editor.diagnostics(entry).at(-1).message, /Findings may be missing/);
  assert.deepEqual(editor.diagnostics(sink), before);
  for (let length = 0; length < server[entry].length; ++length) {
    editor.type(entry, server[entry].slice(0, length));
    if (length % 3 === 0) await editor.request('weir/none');
  }
  await editor.settle(entry, server[entry]);
  assert.deepEqual(editor.diagnostics(sink), before);
  assert.equal(editor.diagnostics(entry).length, 1);
});

test('a half-typed waiver or policy is marked, and hides nothing', async (t) => {
  const editor = await open(t, { 'weir.yaml': 'version: 1\n' });
  await editor.settle(entry, tool('bash', 'command', '// weir: waive shell'));
  assert.match(editor.diagnostics(entry).find((each) => each.range.start.line === 1).message, /needs a rule and a reason/);
  assert.equal(editor.diagnostics(sink).length, 1);
  await editor.settle(entry, server[entry]);
  await editor.settle('weir.yaml', 'version: 1\nwaiver: []\n');
  assert.equal(editor.diagnostics('weir.yaml')[0].range.start.line, 1);
  await editor.settle('weir.yaml', `version: 1\n${waiverFor('bash')}`);
  assert.deepEqual([editor.diagnostics('weir.yaml'), editor.diagnostics(sink)], [[], []]);
});

test('the waiver action excuses one tool of those that share a sink, once it has a reason', async (t) => {
  const editor = await open(t, { 'src/other.c': tool('other').replaceAll('\n', '\r\n') });
  const actions = await editor.actions(sink, editor.diagnostics(sink)[0].range);
  assert.deepEqual(actions.map((each) => each.title), ["Waive shell for 'command' of bash", "Waive shell for 'command' of other"]);
  await editor.apply(actions[1]);
  assert.match(editor.text('src/other.c'), /\r\n {2}\/\/ weir: waive shell argument=command: [^\r]+\r\n {2}run\(/);
  assert.equal(editor.diagnostics(sink).length, 2);
  assert.match(editor.diagnostics('src/other.c').at(-1).message, /no effect until its reason/);
  await editor.settle('src/other.c', editor.text('src/other.c').replace(/TODO.*/, 'it only runs in a test'));
  assert.deepEqual([sink, entry, 'src/other.c'].map((name) => editor.diagnostics(name).length), [1, 1, 0]);
});

test('the rewrite is offered at the entry, and changes the file of the sink', async (t) => {
  const list = `#include <cstdlib>\n#include <string>
extern "C" void run(const char* text) { /* 😀 */ std::system((std::string("ls -l ") + text).c_str()); }\n`;
  const flags = ['--', `-I${WEIR_SOURCE}/runtime-guard/include`];
  const editor = await open(t, { [sink]: '', 'src/list.cpp': list }, flags);
  const [rewrite] = await editor.actions(entry, editor.diagnostics(entry)[0].range);
  assert.equal(rewrite.title, 'Rewrite to weir::Command at src/list.cpp:3');
  await editor.apply(rewrite);
  assert.ok(editor.text('src/list.cpp').includes('😀 */ system_typed({"ls", "-l", weir::slot::text("command")}, {text});'));
  assert.deepEqual([editor.diagnostics(entry), editor.diagnostics('src/list.cpp')], [[], []]);
});

test('a folder that is a link, or none at all, is checked, and changes on disk are seen', async (t) => {
  const folder = new Folder({ ...server, '.git/HEAD': '' });
  const link = new Folder().at('link');
  fs.symlinkSync(folder.path, link);
  for (const [path, params] of [[link, undefined], [folder.path, { rootUri: null }]]) {
    const editor = await new Editor(WEIR, path, cache, ['--no-cache']).start(params);
    t.after(() => editor.server.kill());
    await editor.settle(entry);
    assert.equal(editor.diagnostics(sink).length, 1);
    folder.write({ 'src/other.c': tool('other') });
    editor.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: editor.uri('src/other.c'), type: 1 }] });
    await editor.until(() => editor.diagnostics(sink).length === 2);
    fs.rmSync(folder.at('src/other.c'));
    assert.equal(await editor.stop(), 0);
  }
});

test('bad messages get errors, and the server goes on', async (t) => {
  const editor = await open(t);
  for (const body of ['{"id": ', '['.repeat(1_000_000), '7']) editor.write(body);
  editor.notify('textDocument/didChange', {});
  editor.notify('textDocument/didOpen', { textDocument: { uri: 'untitled:1', text: 'int' } });
  assert.equal((await editor.request('textDocument/hover', {})).error.code, -32602);
  assert.equal((await editor.request('weir/none')).error.code, -32601);
  assert.deepEqual(editor.messages.filter(({ id }) => id === null).map(({ error }) => error.code), [-32700, -32700, -32600]);
  assert.equal((await editor.request('initialize', { capabilities: {} })).error.code, -32600);
  await editor.settle(entry);
  assert.equal(editor.diagnostics(sink).length, 1);
  editor.server.stdin.end();
  assert.equal(await editor.exited, 1);
});
