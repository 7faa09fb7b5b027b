import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Folder, WEIR, openEntries, requireTool, server, tool, waiverFor, WEIR_SOURCE } from './support.mjs';

const formats = ['text', 'json', 'sarif', 'github', 'gitlab', 'markdown'];
const plain = { 'a.c': 'int main(void) { return 0; }\n' };

test('the format never changes the exit status, and coverage goes to stderr', () => {
  const cases = [
    [0, { ...server, 'weir.yaml': waiverFor('bash') }],
    [1, server],
    [2, { ...server, 'weir.yaml': 'waiver: []' }],
    [3, plain],
  ];
  for (const [status, files] of cases) {
    const folder = new Folder(files);
    for (const format of formats) {
      const { stdout, stderr } = folder.weir(status, 'check', '--format', format);
      assert.match(stderr, status === 2 ? /weir.yaml:1: unknown key 'waiver'; did you mean 'waivers'/ : /^coverage: /m);
      assert.doesNotMatch(stdout + stderr, /\x1b/);
    }
  }
});

test('a gap keeps a scan from being clean until it is accepted by name', () => {
  const accept = (row) => ({ 'weir.yaml': `${waiverFor('bash')}accept: [{${row}, reason: known}]` });
  const folder = new Folder({ ...server, 'src/win/a.c': '#include <no_such_header.h>\n', ...accept('gap: skipped') });
  assert.match(folder.weir(3, 'check').stderr, /src\/win\/a.c: partly parsed: missing no_such_header.h/);
  folder.write(accept('gap: partly-parsed, files: [src/mac/]')).weir(3, 'check');
  folder.write(accept('gap: partly-parsed, files: [src/win/]')).weir(0, 'check');
  folder.weir(0, 'check', 'src');
  new Folder({ ...plain, ...accept('gap: no-sources') }).weir(0, 'check');
  new Folder({ 'a.py': 'pass', ...accept('gap: no-sources') }).weir(3, 'check');
});

test('a mistake on the command line names its cause', () => {
  const folder = new Folder(server);
  for (const [words, message] of [
    [['check', 'nowhere'], /nowhere/],
    [['check', '--format', 'sarf'], /did you mean 'sarif'/],
    [['check', '--baseline', 'none.json'], /none.json: No such file/],
    [['check', '--config', 'none.yaml'], /none.yaml: No such file/],
    [['check', '--output', 'no/folder'], /cannot write no\/folder/],
    [['check', '--output', '/dev/full'], /No space left/],
    [['check', '--shard', '3/2'], /I from 1 to N/],
    [['check', '--shard', '1/2', '--no-cache'], /no cache/],
    [['check', '--policy', 'base'], /--base/],
    [['check', '--base', 'nowhere'], /not a folder/],
    [['check', '--jobs', '0'], /--jobs/],
    [['explain', 'shel'], /did you mean 'shell'/],
    [[], /Usage/],
  ]) {
    assert.match(folder.weir(2, ...words).stderr, message);
  }
});

test('a bad annotation is an error, and a name that matches nothing is a warning', () => {
  const bad = new Folder({ ...server, 'src/b.c': '\n__attribute__((annotate("weir: nonsense"))) void f(void) {}\n' });
  assert.match(bad.weir(2, 'check').stderr, /src\/b.c:2: /);
  const folder = new Folder({ ...server, 'weir.yaml': 'sinks: [{function: no_such, args: [0], rule: sql}]' });
  assert.match(folder.weir(1, 'check').stderr, /weir.yaml: warning: 'no_such' matches no function/);
});

test('flags after -- and --sources process reach the analysis', () => {
  const folder = new Folder({
    'a.c': '#include <stdlib.h>\nint main(int n, char** words) {\n#if RUN == 7\n  return system(words[1]);\n#endif\n}\n',
  });
  folder.weir(3, 'check', '--', '-DRUN=7');
  folder.weir(0, 'check', '--sources', 'process');
  folder.weir(1, 'check', '--sources', 'process', '--', '-DRUN=7');
  assert.ok(JSON.parse(folder.weir(0, 'commands', '--', '-DRUN=7').stdout)[0].arguments.includes('-DRUN=7'));
  assert.match(folder.weir(0, 'ir', '--', '-DRUN=7').stdout, /unit a.c: 0 errors[^]*system/);
});

test('output does not depend on jobs, shards or the cache', () => {
  const folder = new Folder({ ...server, 'src/grep.c': tool('grep', 'pattern') });
  const env = { WEIR_CACHE_DIR: new Folder().path };
  const json = (...words) => folder.run(1, [WEIR, 'check', '--format', 'json', ...words], { env }).stdout;
  const cold = json('--no-cache', '--jobs', '1', '--no-shared-headers');
  assert.deepEqual(fs.readdirSync(env.WEIR_CACHE_DIR), []);
  assert.equal(folder.run(0, [WEIR, 'check', '--shard', '1/2'], { env }).stdout, '');
  assert.notDeepEqual(fs.readdirSync(env.WEIR_CACHE_DIR), []);
  assert.equal(json('--jobs', '2'), cold);
  assert.equal(json(), cold);
  assert.deepEqual(openEntries(JSON.parse(cold)), ['bash', 'grep']);
});

test('SARIF is relative to the repository, or else to the working directory', () => {
  const folder = new Folder(server);
  const uri = (cwd, ...paths) =>
    JSON.parse(folder.run(1, [WEIR, 'check', ...paths, '--format', 'sarif'], { cwd }).stdout).runs[0].results[0]
      .locations[0].physicalLocation.artifactLocation.uri;
  assert.deepEqual([uri('.', 'src'), uri('src')], ['src/run.c', 'run.c']);
  folder.commit();
  assert.deepEqual([uri('.', 'src'), uri('src'), uri('..', folder.path)], ['src/run.c', 'src/run.c', 'src/run.c']);
});

test('an output replaces a link, and does not write through it', () => {
  const folder = new Folder({ ...server, precious: 'kept' });
  fs.symlinkSync('precious', folder.at('out.json'));
  folder.weir(1, 'check', '--format', 'json', '--output', 'out.json');
  assert.equal(folder.read('precious'), 'kept');
  assert.equal(JSON.parse(folder.read('out.json')).verdict, 'findings');
});

test('the SARIF multitool finds no error', () => {
  const folder = new Folder({ ...server, 'src/old.c': tool('old'), 'weir.yaml': waiverFor('bash') });
  folder.weir(0, 'baseline', '--output', 'base.json');
  folder.write({ 'src/né #1.c': tool('fresh', '{0}[a](b)'), 'src/gap.c': '#include <no_such_header.h>\n' });
  folder.weir(1, 'check', '--baseline', 'base.json', '--format', 'sarif', '--output', 'good.sarif');
  const { results } = JSON.parse(folder.read('good.sarif')).runs[0];
  assert.deepEqual(results.map((result) => result.suppressions.length).sort(), [0, 1, 1]);

  const multitool = requireTool('@microsoft/sarif-multitool-linux');
  fs.chmodSync(multitool, 0o755);
  const config = `${WEIR_SOURCE}/tests/analyzer/cli/offline.xml`;
  const env = { DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' };
  // It exits 0 for an invalid file too.
  const validate = (file) => folder.run(0, [multitool, 'validate', file, '--config', config], { env }).stdout;
  const said = validate('good.sarif');
  assert.match(said, /1 files scanned/);
  assert.doesNotMatch(said, /: error /);
  folder.write({ 'bad.sarif': folder.read('good.sarif').replace('"ruleIndex":0', '"ruleIndex":99') });
  assert.match(validate('bad.sarif'), /: error /);
});

test('code that uses a mapper is checked where runtime-guard is not installed', () => {
  const folder = new Folder();
  fs.cpSync(`${WEIR_SOURCE}/integration/examples/notes-server/guarded`, folder.path, { recursive: true });
  const result = folder.check(0);
  assert.deepEqual(result.coverage.gaps, []);
  assert.equal(new Set(result.mapped.map((flow) => flow.tool)).size, 7);
});

test('--fix writes a Command only where the program can include runtime-guard', () => {
  const list = '#include <cstdlib>\n#include <string>\nextern "C" void run(const char* text) { std::system((std::string("ls ") + text).c_str()); }\n';
  const folder = new Folder({ ...server, 'src/run.c': '', 'src/list.cpp': list });
  assert.match(folder.weir(1, 'check', '--fix').stderr, /not fixed: it needs runtime-guard/);
  assert.equal(folder.read('src/list.cpp'), list);
  folder.write({ 'src/uses.cpp': '#include <weir/root.hpp>\n' }).weir(0, 'check', '--fix');
  assert.match(folder.read('src/list.cpp'), /system_typed/);
});
