// The CI templates' scripts, on scratch git histories.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Folder, WEIR_SOURCE, requireTool, server, tool, waiverFor } from './support.mjs';

const integration = `${WEIR_SOURCE}/integration`;
const yaml = (file) => requireTool('yaml').parse(fs.readFileSync(`${integration}/${file}`, 'utf8'));

/** A shallow clone of a branch that adds a tool and waives it, as a CI service would check it out. */
function pullRequest() {
  const origin = new Folder(server);
  origin.weir(0, 'baseline', '--output', 'weir-baseline.json');
  const base = origin.commit({ '.gitattributes': 'weir-baseline.json export-ignore\n' });
  origin.git('switch', '-q', '-c', 'change');
  origin.commit({ 'src/find.c': tool('find', '##[error]x'), 'weir.yaml': waiverFor('find') });
  const checkout = new Folder();
  checkout.git('clone', '-q', '--depth=1', '--branch=change', pathToFileURL(origin.path).href, '.');
  return { checkout, base };
}

test('the GitHub action shows an added waiver, and can judge by the base', () => {
  const { checkout, base } = pullRequest();
  const { steps } = yaml('github/action.yml').runs;
  const runAction = (status, inputs) => {
    const runner = new Folder({ output: '', summary: '' });
    const env = {
      GITHUB_ACTION_PATH: `${integration}/github`,
      GITHUB_WORKSPACE: checkout.path,
      GITHUB_OUTPUT: runner.at('output'),
      GITHUB_STEP_SUMMARY: runner.at('summary'),
      RUNNER_TEMP: runner.path,
      WEIR_ARGUMENTS: 'src\n--verbose\n',
      WEIR_BASELINE: 'weir-baseline.json',
      WEIR_POLICY: 'head',
      WEIR_BASE: base,
      ...inputs,
    };
    const scripts = steps.filter((step) => step.run).map((step) => ['bash', '-e', '-c', step.run]);
    const log = scripts.slice(0, -1).map((script) => checkout.run(0, script, { env }).stdout).join('');
    const outputs = Object.fromEntries(runner.read('output').trim().split('\n').map((line) => line.split('=')));
    assert.match(outputs.digest, /^[0-9a-f]{32}$/);
    checkout.run(status, scripts.at(-1), { env: { WEIR_STATUS: outputs.status } });
    const commands = log.replace(/^::stop-commands::(\w+)\n[^]*^::\1::\n/m, '');
    const uploaded = () => JSON.parse(fs.readFileSync(`${outputs.reports}/open.sarif`)).runs[0].results;
    return { commands, summary: runner.read('summary'), uploaded };
  };

  const lenient = runAction(0, {});
  assert.match(lenient.commands, /^::warning file=weir.yaml,line=1,title=[^\n]*::added waiver: \{entry: find,[^\n]*\n$/);
  assert.match(lenient.summary, /This change alters the gate\n\n- weir\\.yaml\\:1\\: added waiver/);
  assert.equal(lenient.uploaded().length, 0);
  const strict = runAction(1, { WEIR_POLICY: 'base' });
  assert.match(strict.commands, /^::error file=src\/run.c,line=7,title=Weir shell in find::/);
  assert.equal(strict.uploaded().length, 1);
  assert.equal(runAction(0, { WEIR_BASE: '', WEIR_POLICY: 'base' }).commands, '');
  assert.match(runAction(2, { WEIR_BASE: 'no-such-branch' }).commands, /could not run/);
  assert.equal(checkout.git('status', '--porcelain'), '');
});

test('the GitLab report job succeeds, and the gate job carries the status', () => {
  const { checkout } = pullRequest();
  const jobs = yaml('gitlab/weir.gitlab-ci.yml');
  const runJob = (status, name, variables = {}) => {
    const env = { CI_PROJECT_DIR: checkout.path, CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main', ...jobs[name].variables, ...variables };
    env.WEIR_CACHE_DIR &&= env.WEIR_CACHE_DIR.replace('$CI_PROJECT_DIR', checkout.path);
    return checkout.run(status, ['bash', '-e', '-c', jobs[name].script.join('\n')], { env });
  };
  const checks = () => JSON.parse(checkout.read(jobs['weir-report'].artifacts.reports.codequality)).map((issue) => issue.check_name);
  runJob(0, 'weir-report');
  runJob(0, 'weir-gate');
  assert.deepEqual(checks(), ['weir/policy']);
  runJob(0, 'weir-report', { WEIR_POLICY: 'base' });
  runJob(1, 'weir-gate');
  assert.deepEqual(checks(), ['weir/shell', 'weir/policy']);

  checkout.commit();
  fs.rmSync(checkout.at('.weir-reports'), { recursive: true });
  checkout.commit();
  assert.match(runJob(1, 'weir-report').stderr, /.weir-cache must not be in the repository's history/);
});

test('the pre-commit hook checks the whole program', () => {
  const hooks = new Folder({ '.pre-commit-hooks.yaml': fs.readFileSync(`${WEIR_SOURCE}/.pre-commit-hooks.yaml`) });
  const config = { repos: [{ repo: hooks.path, rev: hooks.commit(), hooks: [{ id: 'weir' }] }] };
  const repository = new Folder({ ...server, '.pre-commit-config.yaml': JSON.stringify(config) });
  repository.commit({ 'weir.yaml': waiverFor('bash') });
  assert.match(repository.run(0, ['pre-commit', 'run', '--all-files']).stdout, /Passed/);
  repository.write({ 'src/find.c': tool('find') }).git('add', '-A');
  assert.match(repository.run(1, ['pre-commit', 'run']).stdout, /src\/run.c:7:3: error: argument 'command' in find/);
});

test("the CMake function adds a target and a test that use the build's flags", () => {
  const project = new Folder({
    ...server,
    'src/bash.c': `#if TOOLS == 7\n${tool('bash')}#endif\n`,
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.25)
project(server C)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_library(server src/run.c src/bash.c)
math(EXPR tools "3 + 4")
target_compile_definitions(server PRIVATE TOOLS=\${tools})
enable_testing()
find_package(WeirCheck REQUIRED)
weir_add_check(check TEST PATHS src)
`,
  });
  const build = new Folder().path;
  project.run(0, ['cmake', '-S', '.', '-B', build, '-G', 'Ninja', `-DWeirCheck_DIR=${integration}/cmake`]);
  const make = ['cmake', '--build', build, '--target', 'check'];
  const failed = project.run(1, make);
  assert.match(failed.stdout + failed.stderr, /src\/run.c:7:3: error/);
  project.write({ 'weir.yaml': waiverFor('bash') }).run(0, make);
  project.run(0, ['ctest', '--test-dir', build, '--no-tests=error']);
});
