// `weir check --fix` on joined SQL, against real SQLite.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { assertLeftAlone, build, output, programOf } from './programs.mjs';

const prelude = `#include <sqlite3.h>
sqlite3* notes() {
  static sqlite3* db = nullptr;
  if (!db && sqlite3_open(":memory:", &db) == SQLITE_OK) {
    sqlite3_exec(db, "CREATE TABLE t (a UNIQUE, b); INSERT INTO t VALUES ('ann', 'one'), ('joanna', NULL)", 0, 0, 0);
  }
  return db;
}
int show(void* stop, int count, char** cells, char** names) {
  for (int i = 0; i < count; ++i) std::printf("%s:%s ", names[i], cells[i] ? cells[i] : "null");
  return stop != nullptr;
}`;
const exec = (text) => `return sqlite3_exec(notes(), (${text}).c_str(), show, nullptr, nullptr);`;

test('rewritten statements give the same rows, codes and errors, and values stay values', () => {
  const bodies = {
    equal: exec(`"SELECT * FROM t WHERE a = '" + value + "' AND 'it''s?' != 'é';"`),
    like: exec(`"SELECT * FROM t WHERE a LIKE '%" + value + "%' LIMIT " + std::to_string(5)`),
    stop: `return sqlite3_exec(notes(), ("SELECT a FROM t WHERE a >= '" + value + '\\'').c_str(), show, &value, 0);`,
    insert: `std::string sql = "INSERT INTO t VALUES ('" + value + "', '" + value + "')";
  value = "changed";
  char* error = nullptr;
  const int code = sqlite3_exec(notes(), sql.c_str(), nullptr, nullptr, &error);
  std::puts(error ? error : "ok");
  return code + sqlite3_exec(notes(), "SELECT * FROM t", show, 0, 0);`,
    prepare: `const auto sql = std::string("SELECT count(*) FROM t WHERE a = '") + value + "'";
  sqlite3_stmt* statement;
  if (sqlite3_prepare_v2(notes(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) return -1;
  sqlite3_step(statement);
  return sqlite3_column_int(statement, 0);`,
  };
  const folder = programOf(bodies, prelude);
  folder.write({ 'tools.cpp': `\ufeff${folder.read('tools.cpp').replaceAll('\n', '\r\n')}` });
  fs.chmodSync(folder.at('tools.cpp'), 0o640);
  build(folder, 'before', '-lsqlite3');
  folder.weir(0, 'check', '--fix');
  build(folder, 'after', '-lsqlite3');
  assert.doesNotMatch(folder.read('tools.cpp'), /[^\r]\n/);
  assert.equal(fs.statSync(folder.at('tools.cpp')).mode & 0o777, 0o640);
  for (const name of Object.keys(bodies)) {
    for (const value of ['ann', 'zoë', '']) assert.equal(output(folder, 'after', name, value), output(folder, 'before', name, value));
  }
  assert.equal(output(folder, 'before', 'prepare', "' OR ''='"), '=2');
  assert.equal(output(folder, 'after', 'prepare', "' OR ''='"), '=0');
});

test('a later fix builds on what an earlier one wrote', () => {
  const text = `"SELECT 1 WHERE 'a' = '" + value + "'"`;
  const prepare = `sqlite3_stmt* made; return sqlite3_prepare_v2(notes(), (${text}).c_str(), -1, &made, 0);`;
  const folder = programOf({ first: prepare, later: 'return 12345;' }, prelude);
  folder.weir(0, 'check', '--fix');
  folder.write({ 'tools.cpp': folder.read('tools.cpp').replace('return 12345;', exec(text)) }).weir(0, 'check', '--fix');
  assert.equal(folder.read('tools.cpp').match(/inline int prepare_bound/g).length, 1);
});

test('a link does not lead the fix out of the tree', () => {
  const outside = programOf({ find: exec(`"SELECT 1 WHERE 'a' = '" + value + "'"`) }, prelude);
  const before = outside.read('tools.cpp');
  const folder = programOf({}).write({ 'tools.cpp': '#include "linked.hpp"\n' });
  fs.symlinkSync(outside.at('tools.cpp'), folder.at('linked.hpp'));
  assert.match(folder.weir(1, 'check', '--fix').stderr, /not fixed: the file is not the project's own/);
  assert.equal(outside.read('tools.cpp'), before);
});

test('SQL that needs judgement is left, with the reason', () => {
  assertLeftAlone(
    [
      [exec('"SELECT * FROM " + value'), /single quotes/],
      [exec(`"SELECT * FROM '" + value + "'"`), /for a name/],
      [exec(`"SELECT * FROM t WHERE a = 1 UNION SELECT * FROM t, '" + value + "'"`), /for a name/],
      [exec(`"DELETE FROM t WHERE a = '" + value + "'; VACUUM"`), /not one/],
      [exec(`"SELECT * FROM t WHERE b = ? AND a = '" + value + "'"`), /parameters/],
      [exec(`"SELECT * FROM t WHERE a = '" + escaped(value) + "'"`), /escape/],
      [`const std::string list = value + "','x"; ${exec(`"SELECT * FROM t WHERE a IN ('" + list + "')"`)}`, /holds more/],
      [`auto sql = "SELECT * FROM t WHERE a = '" + value + "'"; std::puts(sql.c_str()); ${exec('sql')}`, /used elsewhere/],
    ],
    `${prelude}\nstd::string escaped(const std::string& text) { return text; }`,
  );
});
