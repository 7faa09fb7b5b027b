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

/** The milliseconds of CPU that a process and the children that it has waited for have used. */
function cpuOf(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + 10 * ticks, 0);
}

async function timed(pid, work) {
  const [start, used] = [performance.now(), cpuOf(pid)];
  const result = await work();
  return { wall: performance.now() - start, cpu: cpuOf(pid) - used, result };
}

const commands = JSON.parse(execFileSync(weir, ['commands', tree], { maxBuffer: 1 << 28 }));
const editor = await new Editor(path.resolve(weir), tree, path.join(scratch, 'cache')).start();
let count = 0;
/** No text comes twice, so the cache never has the edited file. */
const edit = (name) => editor.settle(name, `${editor.text(name).split('\nint edit_')[0]}\nint edit_${++count}() { return 1; }\n`);
const first = path.relative(tree, commands[0].file);
const cold = await timed(editor.server.pid, () => editor.settle(first));
console.log(`first diagnostics: ${cold.wall.toFixed(0)} ms wall, ${cold.cpu} ms cpu`);

const rows = [];
for (const { file, arguments: [compiler, ...words] } of commands) {
  const name = path.relative(tree, file);
  const parse = await timed(process.pid, () => spawnSync(compiler, words.map((word) => (word === '-c' ? '-fsyntax-only' : word))));
  const fresh = await timed(editor.server.pid, () => edit(name));
  console.log(`${name}: parse ${parse.cpu}, edit ${fresh.cpu} ms cpu${parse.result.status ? '; Clang rejects it' : ''}`);
  rows.push({ name, parse, fresh });
}
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
for (const clock of ['wall', 'cpu']) {
  const [parse, fresh] = ['parse', 'fresh'].map((key) => median(rows.map((row) => row[key][clock])).toFixed(0));
  const ratios = rows.map((row) => row.fresh[clock] / row.parse[clock]);
  console.log(`${clock} medians: parse ${parse} ms, edit ${fresh} ms, ratio ${median(ratios).toFixed(2)}`);
  console.log(`  under a third for ${ratios.filter((ratio) => ratio < 1 / 3).length} of ${rows.length} files`);
}

const resident = () => /VmRSS:\s*(.*)/.exec(fs.readFileSync(`/proc/${editor.server.pid}/status`, 'utf8'))[1];
const { name: quickest } = rows.sort((a, b) => a.fresh.cpu - b.fresh.cpu)[0];
for (let done = 1; done <= Number(edits); ++done) {
  await edit(quickest);
  if (done === 1 || done % 100 === 0) console.log(`after ${done} edits: ${resident()}`);
}
await editor.stop();
