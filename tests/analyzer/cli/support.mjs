// Scratch repositories, and the weir program as a user runs it.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';

export const { WEIR, WEIR_SOURCE, WEIR_TOOLS } = process.env;
/** Loads a package that the test fixture installed. */
export const requireTool = createRequire(path.join(WEIR_TOOLS, 'package.json'));

const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'weir-test-')));
process.on('exit', () => fs.rmSync(top, { recursive: true, force: true }));

const environment = {
  PATH: [path.dirname(WEIR), path.join(WEIR_SOURCE, 'integration/ci'), process.env.PATH].join(':'),
  HOME: top,
  WEIR_CACHE_DIR: path.join(top, 'cache'),
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
};

export class Folder {
  constructor(files = {}) {
    this.path = fs.mkdtempSync(path.join(top, 'a b-'));
    this.write(files);
  }

  at(name) {
    return path.join(this.path, name);
  }

  write(files) {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.at(name)), { recursive: true });
      fs.writeFileSync(this.at(name), text);
    }
    return this;
  }

  read(name) {
    return fs.readFileSync(this.at(name), 'utf8');
  }

  /** Asserts the exit status, or that it is one of a list, and returns stdout and stderr. */
  run(status, [program, ...words], { cwd = '.', env = {} } = {}) {
    const run = spawnSync(program, words, { cwd: this.at(cwd), env: { ...environment, ...env }, encoding: 'utf8' });
    assert.ifError(run.error);
    assert.ok([status].flat().includes(run.status), `${program} ${words.join(' ')} exited ${run.status}\n${run.stdout}${run.stderr}`);
    return run;
  }

  weir(status, ...words) {
    return this.run(status, [WEIR, ...words]);
  }

  check(status, ...words) {
    return JSON.parse(this.weir(status, 'check', '--format', 'json', ...words).stdout);
  }

  git(...words) {
    return this.run(0, ['git', ...words]).stdout.trim();
  }

  /** Commits everything, making the repository if need be, and returns the commit. */
  commit(files = {}) {
    this.write(files).git('init', '-q', '-b', 'main');
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', 'Change');
    return this.git('rev-parse', 'HEAD');
  }
}

/** The entries of the findings that fail the gate. */
export const openEntries = (result) =>
  result.findings.filter((finding) => finding.status === 'open').map((finding) => finding.entry.function);

/** A tool of a small C server, which hands one argument to the shared sink. */
export const tool = (name, argument = 'command', above = '') => `#include "server.h"
${above}
void ${name}(const cJSON* request) {
  const cJSON* arguments = cJSON_GetObjectItem(cJSON_GetObjectItem(request, "params"), "arguments");
  run(cJSON_GetObjectItem(arguments, "${argument}")->valuestring);
}
`;

export const server = {
  'src/server.h': '#include <cjson/cJSON.h>\nvoid run(const char* text);\n',
  'src/run.c': `#include <stdio.h>
#include <stdlib.h>
#include "server.h"
void run(const char* text) {
  char line[256];
  snprintf(line, sizeof line, "timeout 5 %s", text);
  system(line);
}
`,
  'src/bash.c': tool('bash'),
};

export const waiverFor = (entry, more = '') => `waivers: [{entry: ${entry}, rule: shell, reason: by design${more}}]\n`;
