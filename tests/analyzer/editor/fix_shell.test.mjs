// `weir check --fix` on joined commands. The results are linked with the guard, and run.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { assertLeftAlone, build, guardHeaders, output, programOf } from './programs.mjs';

const system = (text) => `return std::system((${text}).c_str());`;

test('rewritten commands give the same output and status, and values stay values', () => {
  const bodies = {
    grep: system(`"grep -r '" + value + "' notes"`),
    head: system(`"head -n" + std::to_string(1) + " notes/" + value + ".txt"`),
    touch: `const std::string command = "touch \\"made " + value + "\\"";
  return system(command.c_str());`,
    read: `std::string command = "grep -c --regexp=" + value + " notes/one.txt";
  FILE* pipe = popen(command.c_str(), "r");
  if (!pipe) return -1;
  for (char line[80]; fgets(line, sizeof line, pipe);) std::printf("[%s]", line);
  return pclose(pipe);`,
    owned: `std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(("echo " + value).c_str(), "r"), pclose);
  return fgetc(pipe.get());`,
  };
  const folder = programOf(bodies).write({ 'notes/one.txt': 'one\ntwo\n' });
  build(folder, 'before');
  folder.weir(0, 'check', '--fix', '--', guardHeaders);
  build(folder, 'after', guardHeaders, ...process.env.WEIR_LIBRARIES.split(':'), '-lyaml-cpp', '-pthread');
  output(folder, 'after', 'touch', 'here');
  assert.ok(fs.existsSync(folder.at('made here')));
  for (const name of Object.keys(bodies)) {
    for (const value of ['one', 'zoë']) assert.equal(output(folder, 'after', name, value), output(folder, 'before', name, value));
  }
  assert.equal(output(folder, 'after', 'grep', 'two'), 'notes/one.txt:two\n=0');
  const injection = "x' notes; echo injected; : '";
  assert.match(output(folder, 'before', 'grep', injection), /injected/);
  assert.equal(output(folder, 'after', 'grep', injection), '=256');
  assert.equal(output(folder, 'after', 'grep', '--help'), `=${126 << 8}`);
});

test('commands that need judgement are left, with the reason', () => {
  assertLeftAlone(
    [
      [system('"cat " + value + " | wc"'), /needs a shell/],
      [system('"ls *.txt " + value'), /needs a shell/],
      [system('"echo \\"$HOME\\" " + value'), /needs a shell/],
      [system('"python3 " + value'), /may run code/],
      [system('"find . -exec cat " + value'), /may run code/],
      [system('"grep " + value + " /etc/hosts"'), /outside the working/],
      [system('value + " -l"'), /not a constant/],
      [system('"ls " + options() + " " + value'), /not the model's/],
      [`const std::string words = "-l " + value; ${system('"ls " + words')}`, /holds more/],
      [`std::string command = "ls "; command += value; ${system('command')}`, /changed or used/],
      ['return pclose(popen(("cat " + value).c_str(), "w"));', /for reading/],
      ['FILE* pipe = popen(("cat " + value).c_str(), "r"); return fileno(pipe);', /more than reading/],
    ],
    'std::string options();',
    guardHeaders,
  );
});
