// Programs of small tools, for comparing what they do before and after `weir check --fix`.
import assert from 'node:assert/strict';
import { Folder, WEIR_SOURCE } from '../cli/support.mjs';

export const guardHeaders = `-I${WEIR_SOURCE}/runtime-guard/include`;

/** `./program NAME VALUE` runs the body of that name, with the model's text in `value`, and prints what it returns. */
export const programOf = (bodies, prelude = '') =>
  new Folder({
    '.git/HEAD': '',
    'weir.yaml': 'version: 1\nsources: [{function: model_says, taints: return}]\n',
    'tools.cpp': `#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
${prelude}
std::string model_says() { return std::getenv("VALUE"); }
${Object.entries(bodies).map(([name, body]) => `int tool_${name}() {\n  std::string value = model_says();\n  ${body}\n}\n`).join('')}
int main(int, char** argv) {
${Object.keys(bodies).map((name) => `  if (argv[1] == std::string("${name}")) std::printf("=%d", tool_${name}());\n`).join('')}}
`,
  });

export const build = (folder, name, ...words) =>
  folder.run(0, [process.env.WEIR_CXX, '-std=c++17', '-Wall', '-Wextra', '-Werror', 'tools.cpp', '-o', name, ...words]);

export const output = (folder, program, name, value) => folder.run(0, [folder.at(program), name], { env: { VALUE: value } }).stdout;

/** Each case is a body and the reason that must be given for leaving it. */
export function assertLeftAlone(cases, prelude, ...flags) {
  const folder = programOf(Object.fromEntries(cases.map(([body], index) => [index, body])), prelude);
  const before = folder.read('tools.cpp');
  const reasons = folder.weir(1, 'check', '--fix', '--', ...flags).stderr.match(/(?<=: )(not )?fixed: .*/g);
  assert.equal(reasons.length, cases.length, reasons.join('\n'));
  cases.forEach(([body, reason], index) => assert.match(reasons[index], reason, `${body}\n${reasons[index]}`));
  assert.equal(folder.read('tools.cpp'), before);
}
