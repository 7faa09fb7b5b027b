#include "weir/sql.hpp"

#include <sqlite3.h>

#include <thread>

#include "tests/runtime-guard/mappers/postgres_server.hpp"
#include "tests/runtime-guard/mappers/support.hpp"

namespace weir::test {
namespace {

using namespace std::literals;

struct SqlTest : testing::TestWithParam<std::string> {
  static std::string server() {
    static const PostgresServer shared;
    return shared.connection();
  }

  ScratchDir scratch;
  bool postgres = GetParam() == "postgres";
  std::string where = postgres ? server() : (scratch.path() / "db").string();
  Database database = postgres ? Database::postgres(where) : Database::sqlite(where);

  void SetUp() override {
    database.declare_schema(
        "DROP TABLE IF EXISTS notes; DROP TABLE IF EXISTS secrets; CREATE TABLE notes(id int PRIMARY KEY, body text);"
        "CREATE TABLE secrets(body text); INSERT INTO notes VALUES (1, 'b'), (2, 'a'), (3, NULL);"
        "INSERT INTO secrets VALUES ('b')");
  }
  SqlReader reader(SqlLimits limits = {}) const {
    return (postgres ? SqlReader::postgres : SqlReader::sqlite)(where, {"notes"}, limits);
  }
};

INSTANTIATE_TEST_SUITE_P(Engines, SqlTest, testing::Values("sqlite", "postgres"));

TEST_P(SqlTest, AnyBytesArriveAsOneValueOrAreRefused) {
  const Sql change(database, "UPDATE notes SET body = :v /* :no */ WHERE id = :id RETURNING body, ':no'");
  for (const std::string& text : awkward_texts(500)) {
    const Result<Rows> rows = change.run({text, 1});
    if (!rows) {
      ASSERT_TRUE(postgres && std::ranges::any_of(text, [](signed char byte) { return byte <= 0; })) << text;
      continue;
    }
    ASSERT_EQ(std::tuple(rows->changed(), rows->text(0, 0), rows->text(0, 1)), std::tuple(1, text, ":no"));
  }
}

TEST_P(SqlTest, TakesListsAndIdentifiersFromAClosedSet) {
  const std::vector<Slot> slots = {slot::integer("ids", 0, 9).list(), slot::one_of("order", {"id", "body"})};
  const Sql among(database, "SELECT id FROM notes WHERE id IN (:ids) ORDER BY {order}", slots);
  const Sql others(database, "SELECT id FROM notes WHERE id not in ( :ids ) ORDER BY {order}", slots);
  EXPECT_EQ(among.run({std::vector{1, 2}, "body"})->integer(0, 0), 2);
  EXPECT_EQ(among.run({std::vector<int>(), "id"})->size(), 0U);
  EXPECT_EQ(others.run({std::vector<int>(), "id"})->size(), 3U);
  EXPECT_TRUE(Sql(database, "SELECT body FROM notes WHERE id = :n AND id = :n").run({3})->is_null(0, 0));
  EXPECT_EQ(among.run({1, "id; --"}).refusal().argument, "order");
  EXPECT_EQ(rule_on_declaring<Sql>(database, "SELECT {column} FROM notes"), "unsafe-place");
  for (const char* text : {"SELECT 1; SELECT 2", "SELECT absent FROM notes", "SELECT id FROM notes WHERE id = $1"}) {
    EXPECT_THROW(Sql(database, text), Refused) << text;
  }
}

TEST_P(SqlTest, TransactionsFromManyThreadsCommitOrRollBack) {
  const Sql add(database, "INSERT INTO notes VALUES (:id, '')");
  std::vector<std::jthread> threads(6);
  for (int i = 0; i < 6; ++i) {
    threads[i] = std::jthread([&, i] {
      const Result<void> done = database.transaction([&]() -> Result<void> {
        add.run({10 + i}).value();
        const Result<Rows> second = add.run({i % 2 == 0 ? 1 : 20 + i});
        return second ? Result<void>() : second.refusal();
      });
      EXPECT_EQ(done.ok(), i % 2 == 1);
    });
  }
  threads.clear();
  EXPECT_EQ(reader().query("SELECT count(*) FROM notes")->integer(0, 0), 9);
}

TEST_P(SqlTest, NothingIsKeptOfATransactionThatTheEngineEnded) {
  const Sql add(database,
                postgres ? "INSERT INTO notes VALUES (:id, '')" : "INSERT OR ROLLBACK INTO notes VALUES (:id, '')");
  EXPECT_FALSE(database.transaction([&]() -> Result<void> {
    for (const int id : {10, 1, 11}) std::ignore = add.run({id});
    EXPECT_THROW(database.declare_schema("INSERT INTO notes VALUES (12, '')"), Refused);
    return {};
  }));
  EXPECT_EQ(reader().query("SELECT count(*) FROM notes")->integer(0, 0), 3);
  EXPECT_TRUE(add.run({10}));
}

TEST_P(SqlTest, AFailedScriptLeavesNoTransactionOpen) {
  EXPECT_THROW(database.declare_schema("BEGIN; DELETE FROM notes; SELECT absent; COMMIT"), Refused);
  EXPECT_TRUE(Sql(database, "INSERT INTO notes VALUES (4, '')").run());
  EXPECT_EQ(reader().query("SELECT count(*) FROM notes")->integer(0, 0), 4);
  EXPECT_NO_THROW(database.declare_schema("-- no changes yet"));
}

TEST_P(SqlTest, FindsHolesWhereTheEngineSeesCode) {
  std::vector<const char*> texts = {"SELECT 1 AS a$b$, :v", "SELECT 1 AS é$$, :v"};
  if (postgres) {
    texts.insert(texts.end(), {"SELECT 1 /* /* */ :no' */, :v", "SELECT 1 -- '\r, :v", "SELECT $é$ :no' $é$, :v",
                               R"(SELECT E'a''\' :no', :v)"});
  } else {
    texts.insert(texts.end(), {"SELECT 1 /* /* */, :v", "SELECT 1 -- \r :no\n, :v"});
  }
  for (const char* text : texts) {
    ASSERT_EQ(rule_on_declaring<Sql>(database, text), "allowed") << text;
    EXPECT_EQ(Sql(database, text).run({"x"})->text(0, 1), "x") << text;
  }
}

TEST_P(SqlTest, TheReaderAnswersOrdinaryQueries) {
  const SqlReader notes = reader();
  for (const char* text :
       {"SELECT upper(n.body) FROM notes n WHERE n.id = 1; -- done",
        "WITH c AS (SELECT * FROM notes) SELECT 'B', count(*) FROM c",
        "SELECT t.version FROM (SELECT 'B' AS version) t",
        "SELECT upper(max(body)) FROM notes JOIN (SELECT 1 AS id) s USING (id) WHERE body LIKE 'b%'",
        "WITH RECURSIVE c(n) AS (SELECT 1 UNION SELECT n + 1 FROM c WHERE n < 3) SELECT 'B' FROM c"}) {
    EXPECT_EQ(notes.query(text)->text(0, 0), "B") << text;
  }
}

TEST_P(SqlTest, TheReaderRefusesTheRest) {
  const SqlReader notes = reader({.max_rows = 2});
  for (const char* text :
       {"SELECT * FROM secrets", "SELECT count(*) FROM secrets", "SELECT id FROM notes JOIN secrets USING (body)",
        "WITH notes AS (SELECT * FROM secrets) SELECT * FROM notes",
        "SELECT * FROM (WITH secrets AS (SELECT 1) SELECT * FROM secrets) a, secrets",
        postgres ? "SELECT * FROM pg_authid" : "SELECT * FROM sqlite_master",
        postgres ? "TABLE secrets" : "SELECT 1 WHERE 1 IN secrets"}) {
    EXPECT_EQ(rule_of(notes.query(text)), "table") << text;
  }
  for (const char* text : {"DELETE FROM notes", "DELETE FROM notes RETURNING id", "COMMIT", "VACUUM",
                           postgres ? "WITH d AS (DELETE FROM notes) SELECT 1" : "ATTACH ':memory:' AS other"}) {
    EXPECT_EQ(rule_of(notes.query(text)), "read-only") << text;
  }
  EXPECT_EQ(rule_of(notes.query("SELECT 1; SELECT 2")), "one-statement");
  EXPECT_EQ(rule_of(notes.query("SELECT * FROM notes")), "row-limit");
  EXPECT_EQ(rule_of(reader({.max_bytes = 3}).query("SELECT 'four'")), "too-large");
  EXPECT_EQ(rule_of(reader({.timeout = 50ms})
                        .query("WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 1e9) SELECT "
                               "count(*) FROM c")),
            "time-limit");
  std::string deep = "SELECT 1";
  for (int i = 0; i < 8000; ++i) deep += "+1";
  EXPECT_FALSE(notes.query(deep));
  EXPECT_EQ(notes.query("SELECT count(*) FROM notes")->integer(0, 0), 3);
  if (!postgres) return;
  for (const char* text : {"SELECT pg_read_file('PG_VERSION')", "SELECT t.pg_read_file FROM lower('PG_VERSION') t",
                           "SELECT query_to_xml('TABLE secrets', true, true, '')"}) {
    EXPECT_EQ(rule_of(notes.query(text)), "function") << text;
  }
}

TEST(PostgresReader, TellsBuiltInFunctionsFromTheirNamesakes) {
  const Database database = Database::postgres(SqlTest::server());
  database.declare_schema(
      "CREATE SCHEMA more; CREATE EXTENSION citext SCHEMA more; CREATE TABLE more.hidden AS SELECT 'x'::text AS a;"
      "CREATE FUNCTION more.age(int) RETURNS text LANGUAGE sql AS 'TABLE more.hidden';"
      "CREATE FUNCTION more.sqrt(text) RETURNS text IMMUTABLE LANGUAGE sql AS 'TABLE more.hidden'");
  const SqlReader reader = SqlReader::postgres(SqlTest::server() + " options=-csearch_path=more", {});
  const SqlReader elsewhere = SqlReader::postgres(SqlTest::server(), {});
  EXPECT_EQ(rule_of(elsewhere.query("SELECT age(now()), sqrt(4)")), "allowed");
  EXPECT_EQ(rule_of(elsewhere.query("SELECT postgres.more.age(1)")), "function");
  for (const char* text : {"SELECT age(1)", "SELECT (1).age", "SELECT sqrt('')", "SELECT citext_eq('a', 'b')"}) {
    EXPECT_EQ(rule_of(reader.query(text)), "function") << text;
  }
  for (const char* text : {"SELECT max(1), replace('a', 'b', 'c')", "SELECT make_timestamptz(2020, 1, 1, 0, 0, 0)",
                           "SELECT * FROM jsonb_to_recordset('[]') AS t(a int)", "SELECT phraseto_tsquery('a b')"}) {
    EXPECT_EQ(rule_of(reader.query(text)), "allowed") << text;
  }
  database.declare_schema("DROP SCHEMA more CASCADE");
}

TEST(Sqlite, NoTextNamesAFile) {
  const Database database = Database::sqlite(":memory:");
  for (const char* text :
       {"ATTACH :file AS other", "/* copy */ vacuum INTO 'copies/' || :file", "; VACUUM INTO :file"}) {
    EXPECT_EQ(rule_on_declaring<Sql>(database, text), "unsafe-place") << text;
  }
  EXPECT_TRUE(Sql(database, "ATTACH :file AS other", {slot::one_of("file", {":memory:"})}).run({":memory:"}));
}

struct SqliteReader : testing::Test {
  ScratchDir scratch;
  std::string file = scratch.path() / "db";
  Database database = Database::sqlite(file).declare_schema("CREATE TABLE notes AS SELECT 1 AS id");
};

TEST_F(SqliteReader, BoundsTheMemoryOfAQuery) {
  // SQLite writes each step's expression into the next, twice over, before any instruction runs.
  std::string doubling = "WITH t0(x) AS (SELECT abs(id) FROM notes)";
  for (int i = 1; i <= 20; ++i) {
    doubling += ", t" + std::to_string(i) + "(x) AS (SELECT x + x FROM t" + std::to_string(i - 1) + ")";
  }
  std::string wide = "SELECT length(max(id";
  for (int i = 0; i < 600; ++i) wide += i % 100 == 99 ? ")), length(max(id" : ", hex(zeroblob(5e5))";
  const SqlReader reader = SqlReader::sqlite(file, {"notes"}, {.timeout = 10min});
  const std::int64_t own_limit = std::int64_t{1} << 40U;
  sqlite3_soft_heap_limit64(own_limit);
  for (const std::string& text : {doubling + " SELECT x FROM t20", wide + ")) FROM notes"}) {
    sqlite3_memory_highwater(1);
    EXPECT_EQ(rule_of(reader.query(text)), "too-large");
    EXPECT_LT(sqlite3_memory_highwater(0), 300 << 20);
  }
  EXPECT_EQ(sqlite3_hard_heap_limit64(-1), 0);
  EXPECT_EQ(sqlite3_soft_heap_limit64(0), own_limit);
  EXPECT_EQ(reader.query("SELECT id FROM notes")->integer(0, 0), 1);
}

TEST_F(SqliteReader, WaitsForAWriterOnlyUntilItsTimeLimit) {
  const SqlReader reader = SqlReader::sqlite(file, {"notes"}, {.timeout = 20ms});
  database.declare_schema("BEGIN EXCLUSIVE");
  EXPECT_EQ(rule_of(reader.query("SELECT id FROM notes")), "time-limit");
}

TEST_F(SqliteReader, SearchesANamedFullTextTable) {
  database.declare_schema(
      "CREATE VIRTUAL TABLE a USING fts5(body); CREATE VIRTUAL TABLE b USING fts5(body); INSERT INTO a VALUES ('x y')");
  const SqlReader reader = SqlReader::sqlite(file, {"a"});
  EXPECT_EQ(reader.query("SELECT body FROM a WHERE a MATCH 'y' ORDER BY rank")->text(0, 0), "x y");
  EXPECT_EQ(reader.query("SELECT sum(value) FROM json_each('[1, 2]')")->integer(0, 0), 3);
  EXPECT_EQ(reader.query("SELECT * FROM jsonb_each('[1]'), jsonb_tree('[1]')").ok(),
            sqlite3_libversion_number() >= 3051000);
  EXPECT_FALSE(reader.query("SELECT * FROM b"));
  EXPECT_FALSE(reader.query("SELECT * FROM pragma_database_list"));
  EXPECT_FALSE(reader.query("SELECT * FROM b_content"));
}

}  // namespace
}  // namespace weir::test
