// node lsp_bench.mjs WEIR FOLDER [EDITS]: on a copy of the folder, the time from an edit to its diagnostics against that
// of `clang -fsyntax-only` on the same file, taken in turn for each source; then the server's memory over many edits.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Editor } from '../../analyzer/editor/client.mjs';

const [weir, folder, edits = '1000'] = process.argv.slice(2);
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'weir-bench-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
const tree = path.join(scratch, 'tree');
fs.cpSync(folder, tree, { recursive: true, filter: (name) => path.basename(name) !== '.git' });
fs.mkdirSync(path.join(tree, '.git'));

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const commands = JSON.parse(execFileSync(weir, ['commands', tree], { maxBuffer: 1 << 28 }));
const editor = await new Editor(path.resolve(weir), tree, path.join(scratch, 'cache')).start();
let count = 0;
/** No text comes twice, so the cache never has the edited file. */
const edit = (name) => editor.edit(name, `${editor.text(name).split('\nint edit_')[0]}\nint edit_${++count}() { return 1; }\n`);
const first = path.relative(tree, commands[0].file);
console.log(`first diagnostics: ${(await timed(() => editor.edit(first))).toFixed(0)} ms`);

const rows = [];
for (const { file, arguments: [compiler, ...words] } of commands) {
  const name = path.relative(tree, file);
  const parse = await timed(() => spawnSync(compiler, words.map((word) => (word === '-c' ? '-fsyntax-only' : word))));
  const fresh = await timed(() => edit(name));
  rows.push({ name, parse, fresh, ratio: fresh / parse });
}
const median = (key) => rows.map((row) => row[key]).sort((a, b) => a - b)[rows.length >> 1];
console.log(`${rows.length} files, medians: parse ${median('parse').toFixed(0)} ms, edit ${median('fresh').toFixed(0)} ms`);
console.log(`ratio: median ${median('ratio').toFixed(2)}, worst ${Math.max(...rows.map((row) => row.ratio)).toFixed(2)}`);
console.log(`under a third: ${rows.filter((row) => row.ratio < 1 / 3).length} of ${rows.length}`);

const resident = () => /VmRSS:\s*(.*)/.exec(fs.readFileSync(`/proc/${editor.server.pid}/status`, 'utf8'))[1];
const { name: quickest } = rows.sort((a, b) => a.fresh - b.fresh)[0];
for (let done = 1; done <= Number(edits); ++done) {
  await edit(quickest);
  if (done === 1 || done % 100 === 0) console.log(`after ${done} edits: ${resident()}`);
}
await editor.stop();
