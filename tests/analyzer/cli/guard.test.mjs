// The report, on what the real weir-guard writes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Folder, server } from './support.mjs';

test('the report reads what the real doctor writes', () => {
  const folder = new Folder(server);
  // Its verdict on this host is not the point here.
  folder.run(0, ['sh', '-c', 'weir-guard doctor --format json >doctor.json; test -s doctor.json']);
  folder.weir(0, 'report', '--doctor', 'doctor.json', '--output', 'a.json', '--also', 'html=a.html');
  const { probes } = JSON.parse(folder.read('doctor.json'));
  const facts = JSON.parse(folder.read('a.json'));
  assert.notEqual(probes.length, 0);
  assert.deepEqual(facts.doctor.probes.map((probe) => probe.verdict), probes.map((probe) => probe.verdict));
  for (const question of facts.questions.slice(2)) assert.match(question.evidence.join(' '), /\d+ of \d+ probes blocked/);
  for (const probe of probes) assert.ok(folder.read('a.html').includes(probe.id));
});

test('the report counts the decisions in a real log', () => {
  const folder = new Folder({
    ...server,
    // It answers one call, after pasting the argument into a command.
    'guarded/server.c': String.raw`#include <stdio.h>
      #include <stdlib.h>
      #include <string.h>
      int main(void) {
        char line[512], command[600];
        if (!fgets(line, sizeof line, stdin)) return 1;
        snprintf(command, sizeof command, "true %s", strtok(strstr(line, "\"pattern\":") + 10, "\""));
        system(command);
        puts("{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"content\":[]}}");
      }`,
    'call.json': `${JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: '<i>search', arguments: { pattern: 'secret words; true' } },
    })}\n`,
  });
  folder.run(0, [process.env.WEIR_CXX, '-xc', 'guarded/server.c', '-o', 'guarded/server']);
  for (const mode of ['', '', '--monitor']) {
    folder.run(0, ['sh', '-c', `weir-guard run --root guarded --log guard.log ${mode} -- guarded/server <call.json`]);
  }
  folder.weir(0, 'report', 'src', '--log', 'guard.log', '--output', 'a.json', '--also', 'html=a.html');
  const { runs, decisions } = JSON.parse(folder.read('a.json')).guard_log;
  assert.deepEqual(runs.map(({ mode, landlock, count }) => [mode, landlock, count]), [['enforce', 'on', 2], ['monitor', 'off', 1]]);
  const decided = { tool: '<i>search', argument: 'pattern', rule: 'shell' };
  assert.deepEqual(decisions, [{ ...decided, decision: 'refused', count: 2 }, { ...decided, decision: 'would-refuse', count: 1 }]);
  assert.match(folder.read('a.html'), /<td>&lt;i&gt;search<\/td><td>pattern<\/td>.*refused<\/td><td>2</);
  assert.doesNotMatch(folder.read('a.html'), /secret words/);
});
