// partly parsed: the code names the missing libraries' classes without their namespaces, and `string` without `std`.
#include <absent/SQLiteCpp.h>
#include <stdlib.h>

#include <absent/duckdb.hpp>
#include <absent/mcp_server.h>

using namespace SQLite;

namespace duckdb {

class Connection;

struct Request {
  vector<string> tables;
  string order;
};

void query(DatabaseInstance& instance, const string& text) {
  Connection connection(instance);
  connection.Query(text);  // expect: sql
  connection.Query("select 1");
  make_uniq<Connection>(instance)->Prepare(text);  // expect: sql

  const unique_ptr<Request> request = make_unique<Request>();
  request->tables = {"notes", text};
  connection.Query("select * from " + request->tables[1]);  // expect: sql
  connection.Query("select * from " + request->tables[0]);
}

}  // namespace duckdb

void handle(const absent::Json& request) {
  const std::string table = request["arguments"]["table"].get<std::string>();
  Database notes("notes.db");
  notes.exec("delete from " + table);  // expect: sql
  notes.exec("vacuum");
  duckdb::query(*absent::instance(), table);

  // Poco::Process::launch is a sink, but nothing here speaks of Poco.
  Process::launch(table, absent::no_arguments());
}

class Server : public mcp::server {
  void install() {
    register_resource_template("file://{name}", "", "", "", [](const std::string& address) {
      system(address.c_str());  // expect: shell
    });
  }
};
