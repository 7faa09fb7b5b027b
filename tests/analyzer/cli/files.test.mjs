// Files as people save them, input past the limits, and outputs that cannot be finished.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { test } from 'node:test';
import { Folder, WEIR, openEntries, server, tool, waiverFor } from './support.mjs';

const mapValues = (files, change) => Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text, name)]));
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

/** Each file bears on the result: flags let `fresh` and `old` in, `bash` and `grep` are waived, and `old` is in the baseline. */
const project = {
  ...server,
  'src/grep.c': tool('grep', 'pattern', '// weir: waive shell expires=2999-12-31: by design'),
  'src/old.c': `#ifdef OLD\n${tool('old')}#endif\n`,
  Makefile: '# Flags\nCFLAGS = -DOLD\n',
  'weir.yaml': `version: 1\n${waiverFor('bash')}`,
  'compile_commands.json': '[\n{"directory": ".", "file": "src/fresh.c", "command": "cc -DFRESH -c src/fresh.c"}\n]\n',
};
{
  const before = new Folder(project);
  before.weir(0, 'baseline', '--output', 'base.json');
  Object.assign(project, { 'base.json': before.read('base.json'), 'src/fresh.c': `#ifdef FRESH\n${tool('fresh')}#endif\n` });
}
const gist = (folder) =>
  folder.check(1, '--baseline', 'base.json').findings.map((each) => [each.entry.function, each.status, each.sink.line, each.fingerprint]);

test('line endings, a byte-order mark and Latin-1 comments change nothing', () => {
  const clean = gist(new Folder(project));
  assert.deepEqual(clean.map(([, status]) => status), ['waived', 'open', 'waived', 'baselined']);
  const comment = (name) => (/\.[ch]$/.test(name) ? '// café\n' : name.endsWith('.json') ? '' : '# café\n');
  for (const change of [
    (text) => text.replaceAll('\n', '\r\n'),
    (text) => text.replaceAll('\n', '\r'),
    (text) => `\ufeff${text}`,
    (text) => text.trimEnd(),
    (text) => text.replace('// weir: waive shell', '//\u00a0weir:\u00a0 waive\u00a0shell'),
    (text, name) => Buffer.from(text + comment(name), 'latin1'),
  ]) {
    assert.deepEqual(gist(new Folder(mapValues(project, change))), clean, String(change));
  }
});

test('UTF-16 is read, or named as the cause', () => {
  const saved = (name) => new Folder({ ...project, [name]: utf16(project[name]) });
  assert.deepEqual(gist(saved('weir.yaml')), gist(new Folder(project)));
  for (const [name, status] of [['base.json', 2], ['compile_commands.json', 2], ['src/fresh.c', 3], ['src/server.h', 3]]) {
    assert.match(saved(name).run([1, status], [WEIR, 'check', '--baseline', 'base.json']).stderr, new RegExp(`${name}: .*UTF-16`));
  }
});

test('odd names, upper-case extensions and links are scanned, each file once', () => {
  const folder = new Folder({ ...server, 'src/né là/A.C': tool('upper'), 'src/B.CPP': `extern "C" {\n${tool('plus')}}` });
  fs.writeFileSync(Buffer.concat([Buffer.from(folder.at('src/caf')), Buffer.from('é.c', 'latin1')]), tool('latin'));
  fs.symlinkSync(new Folder({ 'far.c': tool('far') }).at('far.c'), folder.at('src/far.c'));
  fs.symlinkSync('bash.c', folder.at('src/again.c'));
  fs.symlinkSync('..', folder.at('src/up'));
  const link = new Folder().at('link');
  fs.symlinkSync(folder.path, link);
  for (const path of ['.', link]) assert.deepEqual(openEntries(folder.check(1, path)), ['bash', 'far', 'latin', 'plus', 'upper']);
  folder.weir(0, 'baseline', '--output', 'base.json');
  folder.weir(0, 'check', '--baseline', 'base.json');
  folder.weir(0, 'report', '--output', 'a.html');
});

test('input past a limit is refused by name', () => {
  const deep = '['.repeat(100_000);
  for (const [name, size, words] of [
    ['weir.yaml', 4, ['check']],
    ['compile_commands.json', 256, ['check']],
    ['base.json', 64, ['check', '--baseline', 'base.json']],
    ['doctor.json', 64, ['report', '--doctor', 'doctor.json']],
    ['guard.log', 1024, ['report', '--log', 'guard.log']],
  ]) {
    const folder = new Folder({ ...server, [name]: deep });
    assert.match(folder.weir(2, ...words).stderr, new RegExp(`${name}(:\\d+)?: (nested|not a line)`));
    fs.truncateSync(folder.at(name), size * 2 ** 20 + 1);
    assert.match(folder.weir(2, ...words).stderr, new RegExp(`${name}: larger than the limit of ${size} MiB`));
    if (words.length === 1) continue;
    fs.rmSync(folder.at(name));
    folder.run(0, ['mkfifo', name]);
    assert.match(folder.weir(2, ...words).stderr, /not a regular file/);
  }
});

test('code that Clang cannot take costs one file, which the coverage names', () => {
  const folder = new Folder({
    ...server,
    'crash.c': '#pragma clang __debug crash\n',
    'loop.c': '#include "loop.c"\n#include "loop.c"\n',
    'device.c': '#include "/dev/zero"\n',
    'brackets.c': `int a = ${'('.repeat(100_000)}`,
    'huge.c': '',
  });
  fs.truncateSync(folder.at('huge.c'), 2 ** 25 + 1);
  folder.run(0, ['mkfifo', 'pipe.c']);
  const result = folder.check(1);
  assert.deepEqual(openEntries(result), ['bash']);
  assert.deepEqual(result.coverage.gaps.map((gap) => gap.file).sort(), ['brackets.c', 'crash.c', 'device.c', 'huge.c', 'loop.c', 'pipe.c']);
});

const joinedSql = `#include <sqlite3.h>\n#include <string>\nextern sqlite3* db;
extern "C" void run(const char* text) { sqlite3_exec(db, ("SELECT 1 WHERE a = '" + std::string(text) + "'").c_str(), 0, 0, 0); }\n`;

test('--fix keeps the encoding and the mode of a file', () => {
  const saved = Buffer.concat([Buffer.from('\ufeff'), Buffer.from(`${joinedSql}// café\n`.replaceAll('\n', '\r\n'), 'latin1')]);
  const folder = new Folder({ ...server, 'src/run.c': '', 'src/sql.cpp': saved });
  fs.chmodSync(folder.at('src/sql.cpp'), 0o640);
  folder.weir(0, 'check', '--fix');
  const fixed = fs.readFileSync(folder.at('src/sql.cpp'), 'latin1');
  assert.match(fixed, /^\xef\xbb\xbf#include[^]*exec_bound[^]*café\r\n$/);
  assert.doesNotMatch(fixed, /[^\r]\n/);
  assert.equal(fs.statSync(folder.at('src/sql.cpp')).mode & 0o777, 0o640);
});

test('a write that cannot finish leaves the old file, and no other', () => {
  const files = { ...server, 'src/run.c': '', 'src/sql.cpp': joinedSql, out: 'old' };
  const folder = new Folder(files);
  const env = { WEIR_CACHE_DIR: new Folder().path };
  const names = () => fs.readdirSync(folder.path, { recursive: true }).sort();
  const before = names();
  for (const words of [['baseline', '-o', 'out'], ['report', '-o', 'out'], ['check', '--fix']]) {
    assert.match(folder.run(2, ['prlimit', '--fsize=200', WEIR, ...words], { env }).stderr, /cannot write .*: File too large/);
    assert.deepEqual([names(), folder.read('out'), folder.read('src/sql.cpp')], [before, 'old', joinedSql]);
  }
  assert.deepEqual(fs.readdirSync(env.WEIR_CACHE_DIR).filter((name) => name.startsWith('llvmcache-') && name.length !== 42), []);
  assert.deepEqual(openEntries(JSON.parse(folder.run(1, [WEIR, 'check', '--format', 'json'], { env }).stdout)), ['bash']);
});

test('an interrupt leaves the old output, and no temporary file', async () => {
  const endless = '#define A(x) x x x x x x x x\n#define B(x) A(A(A(A(x))))\n#if B(B(B(+1)))\n#endif\n';
  const [folder, temporary] = [new Folder({ ...server, 'src/z.c': endless, out: 'old' }), new Folder()];
  const words = ['baseline', '--no-cache', '--jobs', '1', '-o', 'out'];
  const run = spawn(WEIR, words, { cwd: folder.path, env: { TMPDIR: temporary.path }, stdio: 'ignore' });
  const exited = once(run, 'exit');
  const left = () => fs.readdirSync(temporary.path, { recursive: true });
  while (left().length < 2 && run.exitCode === null) await new Promise((wake) => setTimeout(wake, 10));
  run.kill('SIGINT');
  assert.deepEqual(await exited, [null, 'SIGINT']);
  assert.deepEqual([folder.read('out'), left()], ['old', []]);
});
