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
