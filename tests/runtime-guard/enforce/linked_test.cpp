// The hooks, in a program that links them: each refuses in its own API's way, and works when the text is a literal.
#include <curl/curl.h>
#include <dirent.h>
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <libpq-fe.h>
#include <netdb.h>
#include <sqlite3.h>
#include <syslog.h>

#include <deque>

#include "tests/runtime-guard/mappers/postgres_server.hpp"
#include "weir/enforce.hpp"

// NOLINTBEGIN(bugprone-command-processor, bugprone-unsafe-functions)
namespace weir::test {
namespace {

using testing::HasSubstr;

struct Linked : testing::Test {
  static void SetUpTestSuite() {
    static const PostgresServer server;
    static const ScratchDir folder;
    connection = server.connection();
    outside = folder.path();
    folder.write("secret", "");
    std::filesystem::current_path(folder.write("root/file", "").parent_path());
    // Landlock would keep the folders from being removed. The C test and the servers' tests have it on.
    enforce({.roots = {"."}, .dangerously_without_landlock = true}).value();
  }

  const char* sent(std::string text) {
    call.mark("value", text);
    return texts.emplace_back(std::move(text)).c_str();
  }

  static inline std::string connection;
  static inline std::filesystem::path outside;
  ToolCall call{"tool"};
  std::deque<std::string> texts;
};

int status_of(pid_t id) {
  int status = 0;
  waitpid(id, &status, 0);
  return WEXITSTATUS(status);
}

TEST_F(Linked, Shells) {
  EXPECT_EQ(std::system((std::string("test -f ") + sent("file")).c_str()), 0);
  EXPECT_FALSE(call.refusal());
  const std::string command = std::string("true ") + sent("a; touch canary");
  EXPECT_EQ(std::system(command.c_str()), -1);
  EXPECT_EQ(popen(command.c_str(), "r"), nullptr);
  EXPECT_EQ(errno, EACCES);
  EXPECT_FALSE(std::filesystem::exists("canary"));
  EXPECT_THAT(call.refusal().value(), HasSubstr("(shell): argument 'value' of 'tool'"));
}

TEST_F(Linked, ChildrenAfterVforkAndWithNoEnvironment) {
  const auto status_of_cat = [](const char* argument) {
    char* none[] = {nullptr};
    // NOLINTBEGIN(clang-analyzer-*)
    const pid_t id = vfork();
    if (id == 0) {
      execle("/bin/cat", "cat", argument, nullptr, none);
      _exit(99);
    }
    // NOLINTEND(clang-analyzer-*)
    return status_of(id);
  };
  EXPECT_EQ(status_of_cat(sent("file")), 0);
  EXPECT_EQ(status_of_cat(sent("--number")), 99);
  EXPECT_EQ(status_of_cat(sent("../secret")), 1);
  EXPECT_NE(std::system("env -i /bin/cat ../secret"), 0);
}

TEST_F(Linked, Spawning) {
  const auto spawn = [](const char* argument, const char* variable) {
    const char* arguments[] = {"true", argument, nullptr};
    const char* environment[] = {variable, nullptr};
    pid_t id = 0;
    const int error =
        posix_spawnp(&id, "true", nullptr, nullptr, const_cast<char**>(arguments), const_cast<char**>(environment));
    return error != 0 ? error : status_of(id);
  };
  EXPECT_EQ(spawn(sent("b c"), "NAME=b c"), 0);
  EXPECT_EQ(spawn(sent("--version"), nullptr), EACCES);
  EXPECT_EQ(spawn("x", sent("BASH_ENV=file")), EACCES);
}

TEST_F(Linked, Files) {
  EXPECT_TRUE(std::ifstream(sent("file")));
  EXPECT_EQ(mkdir(sent("made"), 0700), 0);
  const char* secret = sent("../secret");
  EXPECT_FALSE(std::ifstream(secret));
  EXPECT_EQ(open(secret, O_RDONLY), -1);
  EXPECT_EQ(unlink(secret), -1);
  EXPECT_EQ(rename("file", secret), -1);
  EXPECT_EQ(symlink(secret, "link"), -1);
  EXPECT_EQ(opendir(sent("..")), nullptr);
  EXPECT_EQ(openat(open("made", O_RDONLY), sent("../../secret"), O_RDONLY), -1);
  EXPECT_EQ(errno, EACCES);
  EXPECT_TRUE(std::filesystem::exists(outside / "secret"));
}

TEST_F(Linked, AReadIsJudgedByWhereItLands) {
  std::filesystem::create_directory(outside / "root-beside");
  std::ofstream(outside / "root-beside/file").put('x');
  std::filesystem::create_symlink("../root-beside/file", "outward");
  std::filesystem::create_symlink("../root/file", "inward");
  EXPECT_TRUE(std::ifstream(sent("inward")));
  EXPECT_FALSE(std::ifstream(sent("outward")));
  EXPECT_FALSE(std::ifstream(sent("../root-beside/file")));
}

TEST_F(Linked, Libraries) {
  EXPECT_NE(dlopen("libm.so.6", RTLD_NOW), nullptr);
  EXPECT_EQ(dlopen(sent("libm.so.6"), RTLD_NOW), nullptr);
  EXPECT_THAT(dlerror(), HasSubstr("weir-guard"));
}

TEST_F(Linked, Formats) {
  char text[32];
  EXPECT_EQ(std::snprintf(text, sizeof text, (sent("ab") + std::string("%d")).c_str(), 1), 3);
  EXPECT_EQ(std::snprintf(text, sizeof text, "%d %d", 1, 2), 3);
  EXPECT_EQ(std::snprintf(text, sizeof text, sent("%d %d"), 1, 2), -1);
  EXPECT_STREQ(text, "");
}

TEST_F(Linked, WideFormats) {
  wchar_t text[32];
  sent("é %d!");
  EXPECT_EQ(std::swprintf(text, 32, std::wstring(L"è %d!").c_str(), 1), 4);
  EXPECT_EQ(std::swprintf(text, 32, std::wstring(L"é %d!").c_str(), 1), -1);
  EXPECT_STREQ(text, L"");
}

TEST_F(Linked, Reports) {
  const char* format = sent("at %p!");
  testing::internal::CaptureStderr();
  warnx("%s", format);
  warnx(format, nullptr);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::ContainsRegex("at %p!\n.*refused by weir-guard"));

  // The mask keeps it from the system's log.
  const int mask = setlogmask(LOG_MASK(LOG_EMERG));
  ToolCall other("tool");
  const std::string line = "in %p?";
  other.mark("value", line);
  syslog(LOG_DEBUG, line.c_str(), nullptr);
  EXPECT_THAT(other.refusal().value(), HasSubstr("(template)"));
  setlogmask(mask);
}

TEST_F(Linked, Sqlite) {
  sqlite3* database = nullptr;
  EXPECT_EQ(sqlite3_open(sent("../new.db"), &database), SQLITE_AUTH);
  ASSERT_EQ(sqlite3_open(":memory:", &database), SQLITE_OK);
  const auto run = [&](const std::string& value) {
    return sqlite3_exec(database, ("SELECT 1; SELECT '" + value + "'").c_str(), nullptr, nullptr, nullptr);
  };
  EXPECT_EQ(run(sent("a; b")), SQLITE_OK);
  EXPECT_EQ(run(sent("é', '😀")), SQLITE_ERROR);
  EXPECT_THAT(sqlite3_errmsg(database), HasSubstr("weir-guard"));
  sqlite3_stmt* statement = nullptr;
  EXPECT_EQ(sqlite3_prepare_v3(database, "SELECT 'é', '😀'", -1, 0, &statement, nullptr), SQLITE_ERROR);
  EXPECT_EQ(sqlite3_prepare16_v2(database, u"SELECT 'é', '😀'", -1, &statement, nullptr), SQLITE_ERROR);
  EXPECT_EQ(sqlite3_prepare16_v2(database, u"SELECT 'a; b'", -1, &statement, nullptr), SQLITE_OK);
  sqlite3_finalize(statement);
  sqlite3_close(database);
}

TEST_F(Linked, SqliteFilesByEverySpelling) {
  const auto opens = [](const std::string& name) {
    sqlite3* database = nullptr;
    const int code =
        sqlite3_open_v2(name.c_str(), &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI, nullptr);
    sqlite3_close(database);
    return code == SQLITE_OK;
  };
  using namespace std::literals;
  EXPECT_TRUE(opens(sent("file:inner.db?mode=rwc")));
  EXPECT_FALSE(opens(sent("file:../one.db")));
  EXPECT_FALSE(opens(sent("file://localhost" + (outside / "two.db?mode=rwc").string())));
  EXPECT_FALSE(opens("file:"s + sent("../three#") + ".db"));
  sqlite3* database = nullptr;
  sqlite3_open_v2(":memory:", &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI, nullptr);
  for (const std::string& text :
       {"ATTACH '"s + sent("../four.db") + "' AS a", "VACUUM INTO '"s + sent("../five.db") + "'",
        "ATTACH '"s + sent("file:%2e%2e/six.db%00/..") + "' AS b"}) {
    EXPECT_NE(sqlite3_exec(database, text.c_str(), nullptr, nullptr, nullptr), SQLITE_OK) << text;
  }
  sqlite3_close(database);
}

TEST_F(Linked, PostgresSettingsOneByOne) {
  const std::string folder = connection.substr(connection.find("host=") + 5);
  const auto outcome = [](PGconn* link) {
    const std::string message = PQerrorMessage(link);
    PQfinish(link);
    return message;
  };
  const char* keys[] = {"host", "user", "dbname", nullptr};
  const char* values[] = {folder.c_str(), "weir", sent("postgres"), nullptr};
  EXPECT_EQ(outcome(PQconnectdbParams(keys, values, 1)), "");
  values[2] = sent("dbname=postgres options=-cwork_mem=64");
  EXPECT_THAT(outcome(PQconnectdbParams(keys, values, 1)), HasSubstr("weir-guard"));
  EXPECT_THAT(outcome(PQsetdbLogin(folder.c_str(), "", "", "", values[2], "weir", "")), HasSubstr("weir-guard"));
  values[2] = "postgres";
  values[0] = sent(folder + "/.");
  EXPECT_THAT(outcome(PQconnectStartParams(keys, values, 0)), HasSubstr("weir-guard"));
}

TEST_F(Linked, Postgres) {
  PGconn* link = PQconnectdb(connection.c_str());
  const auto run = [&](const std::string& value) {
    PGresult* result = PQexec(link, ("SELECT '" + value + "'").c_str());
    std::string answer = PQntuples(result) == 1 ? PQgetvalue(result, 0, 0) : PQerrorMessage(link);
    PQclear(result);
    return answer;
  };
  EXPECT_EQ(run(sent("c; d")), "c; d");
  EXPECT_THAT(run(sent("c'; SELECT 'd")), HasSubstr("weir-guard"));
  PQfinish(link);
  link = PQconnectdb((connection + " application_name=" + sent("a dbname=template1")).c_str());
  EXPECT_THAT(PQerrorMessage(link), HasSubstr("weir-guard"));
  PQfinish(link);
}

TEST_F(Linked, PostgresWhereABackslashEscapes) {
  PGconn* link =
      PQconnectdb((connection + " options='-c standard_conforming_strings=off -c escape_string_warning=off'").c_str());
  const auto run = [&](const std::string& text) {
    PGresult* result = PQexec(link, text.c_str());
    std::string answer = PQntuples(result) == 1 ? PQgetvalue(result, 0, 0) : PQerrorMessage(link);
    PQclear(result);
    return answer;
  };
  EXPECT_EQ(run(std::string(R"(SELECT 'it\'s ' || ')") + sent("e; f") + R"(\\')"), R"(it's e; f\)");
  EXPECT_THAT(run(std::string("SELECT '") + sent("g\\") + "', '" + sent(" || version() --") + "'"),
              HasSubstr("weir-guard"));
  PQfinish(link);
}

/// Nothing here connects or asks a name server.
TEST_F(Linked, Hosts) {
  CURL* curl = curl_easy_init();
  EXPECT_EQ(curl_easy_setopt(curl, CURLOPT_URL, (std::string("http://127.0.0.1/") + sent("page")).c_str()), CURLE_OK);
  const addrinfo hints{.ai_flags = AI_NUMERICHOST};
  addrinfo* found = nullptr;
  ASSERT_EQ(getaddrinfo("127.0.0.2", nullptr, &hints, &found), 0);
  freeaddrinfo(found);
  EXPECT_EQ(curl_easy_setopt(curl, CURLOPT_URL, sent("http://127.0.0.2/")), CURLE_URL_MALFORMAT);
  EXPECT_EQ(getaddrinfo("127.0.0.2", nullptr, &hints, &found), EAI_FAIL);
  curl_easy_cleanup(curl);
}

/// Nor does anything here.
TEST_F(Linked, OtherWaysToAHost) {
  CURL* curl = curl_easy_init();
  for (const CURLoption option : {CURLOPT_PRE_PROXY, CURLOPT_DOH_URL}) {
    EXPECT_EQ(curl_easy_setopt(curl, option, "https://127.0.0.30/"), CURLE_OK);
    EXPECT_EQ(curl_easy_setopt(curl, option, sent("https://127.0.0.3/")), CURLE_URL_MALFORMAT);
  }
  for (const CURLoption option : {CURLOPT_UNIX_SOCKET_PATH, CURLOPT_ABSTRACT_UNIX_SOCKET}) {
    EXPECT_EQ(curl_easy_setopt(curl, option, "own.sock"), CURLE_OK);
    EXPECT_EQ(curl_easy_setopt(curl, option, sent(outside / "other.sock")), CURLE_URL_MALFORMAT);
  }
  const auto set_list = [&](CURLoption option, const std::string& entry) {
    curl_slist* list = curl_slist_append(curl_slist_append(nullptr, "b.test:80:127.0.0.40"), entry.c_str());
    const CURLcode code = curl_easy_setopt(curl, option, list);
    curl_easy_setopt(curl, option, nullptr);
    curl_slist_free_all(list);
    return code;
  };
  using namespace std::literals;
  EXPECT_EQ(set_list(CURLOPT_RESOLVE, sent("a.test") + ":80:127.0.0.40"s), CURLE_OK);
  EXPECT_EQ(set_list(CURLOPT_RESOLVE, "a.test:80:127.0.0.40,"s + sent("127.0.0.5")), CURLE_URL_MALFORMAT);
  EXPECT_EQ(set_list(CURLOPT_RESOLVE, sent("c.test:80:127.0.0.6")), CURLE_URL_MALFORMAT);
  EXPECT_EQ(set_list(CURLOPT_CONNECT_TO, "[::2]:80:["s + sent("::1") + "]:80"), CURLE_URL_MALFORMAT);
  EXPECT_EQ(set_list(CURLOPT_CONNECT_TO, "::"s + sent("127.0.0.7:80")), CURLE_URL_MALFORMAT);
  curl_easy_cleanup(curl);

  CURLU* url = curl_url();
  EXPECT_EQ(curl_url_set(url, CURLUPART_URL, "http://127.0.0.40/", 0), CURLUE_OK);
  EXPECT_EQ(curl_url_set(url, CURLUPART_URL, sent("other.html"), 0), CURLUE_OK);
  EXPECT_EQ(curl_url_set(url, CURLUPART_URL, sent("//127.0.0.8/"), 0), CURLUE_MALFORMED_INPUT);
  EXPECT_EQ(curl_url_set(url, CURLUPART_URL, sent("127.0.0.9/a"), CURLU_GUESS_SCHEME), CURLUE_MALFORMED_INPUT);
  curl_url_cleanup(url);
}

TEST_F(Linked, ATransferFailsAfterARefusedRoute) {
  for (const CURLoption option : {CURLOPT_RESOLVE, CURLOPT_CONNECT_TO}) {
    CURL* curl = curl_easy_init();
    curl_slist* list = curl_slist_append(nullptr, sent("::127.0.0.1:"));
    curl_easy_setopt(curl, option, list);
    curl_easy_setopt(curl, CURLOPT_URL, "http://127.0.0.40/");
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    // So that it connects to nothing, whatever the guard does.
    curl_easy_setopt(
        curl, CURLOPT_OPENSOCKETFUNCTION, +[](void*, curlsocktype, curl_sockaddr*) { return CURL_SOCKET_BAD; });
    EXPECT_EQ(curl_easy_perform(curl), CURLE_SETOPT_OPTION_SYNTAX) << option;
    curl_easy_cleanup(curl);
    curl_slist_free_all(list);
  }
}

TEST_F(Linked, ARefusalStaysWithItsOwnCall) {
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int i = 0; i < 8; ++i) {
    threads.emplace_back([i] {
      for (int round = 0; round < 20; ++round) {
        ToolCall own("tool");
        const std::string value = (i % 2 == 0 ? "word" : "1; true ") + std::to_string(i * 100 + round);
        own.mark("value", value);
        EXPECT_EQ(std::system(("true " + value).c_str()), i % 2 == 0 ? 0 : -1);
        EXPECT_EQ(own.refusal().has_value(), i % 2 != 0);
      }
    });
  }
}

}  // namespace
}  // namespace weir::test
// NOLINTEND(bugprone-command-processor, bugprone-unsafe-functions)
