import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { Folder, openEntries, server, tool, waiverFor } from './support.mjs';

const baseline = ['--baseline', 'weir-baseline.json'];
const comment = '// weir: waive shell: by design';

test('after a baseline, reformatted and moved code passes, and a new tool or argument fails', () => {
  const repository = new Folder({ ...server, 'src/grep.c': tool('grep', 'pattern') });
  repository.commit();
  repository.weir(1, 'check');
  repository.weir(0, 'baseline', '--output', 'weir-baseline.json');
  const fingerprints = (result) => result.findings.map((finding) => finding.fingerprint).sort();
  const before = fingerprints(repository.check(0, ...baseline));

  const reformat = (text) => `\r\n\r\n/* moved */\r\n${text.replaceAll('(', ' (\n\t').replaceAll('\n', '\r\n')}`;
  for (const name of ['run.c', 'bash.c', 'grep.c']) fs.rmSync(repository.at(`src/${name}`));
  repository.write({ 'src/core/exec.c': reformat(server['src/run.c'].replace('server.h', '../server.h')) });
  repository.write({ 'src/tools.c': reformat(tool('grep', 'pattern') + tool('bash')) });
  const after = repository.check(0, ...baseline);
  assert.deepEqual(fingerprints(after), before);
  assert.deepEqual(after.baseline, { new: 0, unchanged: 2, stale: [] });

  repository.write({ 'src/tools.c': tool('grep', 'folder') + tool('bash') + tool('find') });
  const changed = repository.check(1, ...baseline);
  assert.deepEqual(openEntries(changed), ['find', 'grep']);
  assert.deepEqual(changed.baseline.stale.map((row) => row.argument), ['pattern']);
});

test('a tool that reaches a waived sink fails', () => {
  for (const waiver of [{ 'weir.yaml': waiverFor('bash') }, { 'src/bash.c': tool('bash', 'command', comment) }]) {
    const repository = new Folder({ ...server, ...waiver });
    repository.weir(0, 'check');
    assert.deepEqual(openEntries(repository.write({ 'src/find.c': tool('find') }).check(1)), ['find']);
  }
});

test("a dispatcher's waiver does not cover the next tool that is added to it", () => {
  const dispatcher = (...names) => ({
    'src/bash.c': `#include <string.h>
#include "server.h"
void dispatch(const cJSON* request) {
  const cJSON* params = cJSON_GetObjectItem(request, "params");
  const char* name = cJSON_GetObjectItem(params, "name")->valuestring;
  const cJSON* arguments = cJSON_GetObjectItem(params, "arguments");
${names.map((name) => `  if (strcmp(name, "${name}") == 0) run(cJSON_GetObjectItem(arguments, "command")->valuestring);`).join('\n')}
}
`,
  });
  const repository = new Folder({ ...server, ...dispatcher('bash'), 'weir.yaml': waiverFor('dispatch') });
  repository.weir(0, 'check');
  assert.match(repository.write(dispatcher('bash', 'find')).weir(1, 'check').stderr, /more than one tool \(bash in dispatch, find in dispatch\)/);
  const { findings } = repository.write({ 'weir.yaml': waiverFor('bash') }).check(1);
  assert.deepEqual(findings.map((each) => [each.tool, each.status]), [['bash', 'waived'], ['find', 'open']]);
});

test('a waiver that has expired fails, even after a baseline, and a stale one is reported', () => {
  const repository = new Folder({ ...server, 'weir.yaml': waiverFor('bash', ', expires: 2999-01-01') });
  repository.weir(0, 'baseline', '--output', 'weir-baseline.json');
  repository.write({ 'weir.yaml': waiverFor('bash', ', expires: 2001-01-01') });
  assert.match(repository.weir(1, 'check', ...baseline).stderr, /weir.yaml:1: warning: .* expired on 2001-01-01/);
  repository.write({ 'weir.yaml': waiverFor('bash'), 'src/gone.c': `${comment}\nvoid gone(void) {}\n` });
  assert.match(repository.weir(0, 'check').stderr, /src\/gone.c:1:1: warning: .* is stale/);
});

test('each way to loosen the gate is shown, and has no effect under the policy of the base', () => {
  const start = { ...server, 'weir.yaml': waiverFor('bash') };
  const base = ['--base', new Folder(start).path];
  const policy = (more) => ({ 'weir.yaml': waiverFor('bash') + more });
  const annotation = '__attribute__((annotate("weir: mapper accepts: 0, rules: [shell], reason: trust me"))) void run(const char* text);\n';
  const ways = {
    waivers: { 'weir.yaml': 'waivers:\n- {rule: shell, entry: bash, reason: "by design"}\n- {entry: find, rule: shell, reason: x}' },
    exclude: policy('exclude: [find.c]'),
    libraries: policy('libraries: [{files: [find.c], marker: find}]'),
    mappers: policy('mappers: [{function: run, accepts: 0, rules: [shell], reason: x}]'),
    comment: { 'src/find.c': tool('find', 'command', comment) },
    annotation: { 'src/server.h': server['src/server.h'] + annotation, 'src/run.c': server['src/run.c'] },
  };
  for (const [kind, files] of Object.entries(ways)) {
    const head = new Folder({ ...start, 'src/find.c': tool('find'), ...files });
    const shown = head.check(0, ...base).policy_changes.filter((change) => change.kind !== 'unchecked');
    assert.deepEqual(shown.map((change) => [change.kind, change.added, change.in_force]), [[kind, true, true]]);
    const strict = head.check(1, ...base, '--policy', 'base');
    assert.deepEqual(openEntries(strict), ['find'], kind);
    assert.equal(strict.policy_changes[0].in_force, false);
  }

  const head = new Folder({ ...start, 'src/find.c': tool('find') });
  head.weir(0, 'baseline', '--output', 'weir-baseline.json');
  assert.match(head.weir(0, 'check', ...base, ...baseline).stderr, /policy: added baseline row: .*shell from find to system/);
  head.weir(1, 'check', ...base, ...baseline, '--policy', 'base');
});

test('so is a removed sink, a comment moved to another tool, and code moved out of sight', () => {
  const start = { ...server, 'src/bash.c': tool('bash', 'command', comment) };
  const base = ['--base', new Folder({ ...start, 'weir.yaml': 'sinks: [{function: snprintf, args: [0], rule: sql}]' }).path];
  const head = new Folder({ ...start, 'src/bash.c': tool('find', 'command', comment), 'vendor/hidden.c': tool('hidden') });
  assert.deepEqual(head.check(0, ...base).policy_changes.map((change) => [change.added, change.text]), [
    [false, '{args: 0, function: snprintf, rule: sql}'],
    [true, 'waive shell for find: by design'],
    [true, 'vendor/hidden.c is taken for library code'],
  ]);
  head.weir(1, 'check', ...base, '--policy', 'base');
  assert.deepEqual(new Folder(start).check(0, '--base', new Folder(start).path, '--policy', 'base').policy_changes, []);
});

test('a change may mend a broken policy of the base', () => {
  const base = ['--base', new Folder({ ...server, 'weir.yaml': 'nonsense: 1' }).path];
  const head = new Folder({ ...server, 'weir.yaml': waiverFor('bash') });
  assert.match(head.weir(0, 'check', ...base).stderr, /cannot be read[^]*added waiver/);
  head.weir(2, 'check', ...base, '--policy', 'base');
});

test('init writes a policy whose every example is valid, and replaces nothing', () => {
  const repository = new Folder(server);
  repository.commit();
  repository.run(0, ['weir', 'init', '--from', 'acme/weir'], { cwd: 'src' });
  assert.match(repository.read('.github/workflows/weir.yml'), /uses: acme\/weir\/integration\/github@/);
  assert.deepEqual(repository.check(1).warnings, []);
  const enabled = repository.read('weir.yaml').replace(/^#(?=\S|  )/gm, '');
  assert.equal(repository.write({ 'weir.yaml': enabled }).check(1).waivers.length, 1);

  repository.write({ '.gitlab-ci.yml': 'stages: [test]\n' });
  assert.match(repository.weir(0, 'init').stdout, /kept weir.yaml[^]*wrote .gitlab\/weir.yml[^]*include:/);
  assert.equal(repository.read('weir.yaml'), enabled);
  assert.equal(repository.read('.gitlab-ci.yml'), 'stages: [test]\n');
});

test('init says what the CI file still needs, and refuses a source that could not work', () => {
  const repository = new Folder();
  for (const from of ['https://github.com/acme/weir', 'acme/weir@v1', 'weir']) {
    assert.match(repository.weir(2, 'init', '--from', from).stderr, /takes OWNER\/REPOSITORY/);
  }
  const needs = /cannot run until you replace OWNER\/weir in it with\na GitHub repository that holds Weir's own source/;
  assert.match(repository.weir(0, 'init').stdout, needs);
  assert.match(repository.weir(0, 'init', '--from', 'acme/weir').stdout, needs);
  const file = '.github/workflows/weir.yml';
  repository.write({ [file]: repository.read(file).replace('OWNER', 'acme') });
  assert.doesNotMatch(repository.weir(0, 'init').stdout, /replace/);
  assert.match(repository.weir(0, 'init', '--ci', 'gitlab').stdout, /replace REGISTRY\/weir[^]*docker push/);
});

test('the baseline says how to accept the gaps of today, and no later one', () => {
  const broken = '#include <no_such_header.h>\n';
  const folder = new Folder({ ...server, 'src/win/a.c': broken, 'src/é [1].c': broken });
  const [, row] = /put in weir.yaml: (.*)/.exec(folder.weir(0, 'baseline', '--output', 'weir-baseline.json').stderr);
  folder.write({ 'weir.yaml': row }).weir(0, 'check', '--baseline', 'weir-baseline.json');
  assert.match(folder.weir(1, 'check').stderr, /add --baseline weir-baseline.json/);
  folder.write({ 'src/later.c': broken }).weir(3, 'check', '--baseline', 'weir-baseline.json');
});
