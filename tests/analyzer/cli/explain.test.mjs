// The code that `weir explain` prints is compiled and checked as printed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Folder, WEIR_SOURCE } from './support.mjs';

const anywhere = new Folder();
const rules = anywhere.weir(0, 'explain').stdout.match(/^\w+/gm);
const guardHeaders = `-isystem${WEIR_SOURCE}/runtime-guard/include`;

const examples = (label) =>
  Object.fromEntries(
    rules.map((rule) => [
      `${rule}.cpp`,
      anywhere.weir(0, 'explain', rule).stdout.match(new RegExp(`^${label}:\\n((?:\\n|    .*\\n)+)`, 'm'))[1],
    ]),
  );
const unsafe = examples('Unsafe');
const fixed = examples('Fixed');

test('every example compiles', () => {
  // One unit, with each example in a namespace, parses the headers once.
  const all = [...Object.values(unsafe), ...Object.values(fixed)];
  const includes = all.join('').match(/#include .*/g).join('\n');
  const bodies = all.map((code, index) => `namespace example${index} {${code.replace(/#include .*/g, '')}}`);
  const folder = new Folder({ 'all.cpp': `${includes}\n${bodies.join('\n')}` });
  folder.run(0, [process.env.WEIR_CXX, '-std=c++20', '-Wall', '-Werror', '-fsyntax-only', guardHeaders, 'all.cpp']);
});

const byFile = (flows) => flows.map((flow) => [flow.sink.file, flow.rule]);

test('each unsafe example breaks its own rule, once', () => {
  assert.equal(rules.length, 11);
  const { findings, coverage } = new Folder(unsafe).check(1);
  assert.deepEqual(byFile(findings), rules.map((rule) => [`${rule}.cpp`, rule]).sort());
  assert.deepEqual(coverage.gaps, []);
});

test('each fix is clean, with a mapped flow as evidence', () => {
  const { mapped } = new Folder(fixed).check(0, '--', guardHeaders);
  assert.deepEqual([...new Set(mapped.map((flow) => flow.sink.file))], Object.keys(fixed).sort());
});
