#include "runtime-guard/mappers/sql/postgres.hpp"

#include <poll.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>

namespace weir {
namespace {

struct Reply : std::unique_ptr<PGresult, void (*)(PGresult*)> {
  explicit Reply(PGresult* result) : unique_ptr(result, PQclear) {}

  Result<void> status() const {
    const ExecStatusType code = PQresultStatus(get());
    if (code == PGRES_COMMAND_OK || code == PGRES_TUPLES_OK || code == PGRES_SINGLE_TUPLE ||
        code == PGRES_EMPTY_QUERY) {
      return {};
    }
    // libpq's own errors have no state, and name the host or the socket's path.
    const char* state = PQresultErrorField(get(), PG_DIAG_SQLSTATE);
    if (!state) return Refusal{"", "database", "the database did not answer"};
    if (std::string_view(state) == "57014") return out_of_time();
    return Refusal{"", "database", PQresultErrorField(get(), PG_DIAG_MESSAGE_PRIMARY)};
  }
};

void add_cell(Rows& rows, const PGresult* result, int row, int column) {
  constexpr Oid int8 = 20, int2 = 21, int4 = 23, float4 = 700, float8 = 701;
  if (PQgetisnull(result, row, column) != 0) return RowsAccess::add_null(rows);
  const char* text = PQgetvalue(result, row, column);
  const Oid type = PQftype(result, column);
  if (type == int2 || type == int4 || type == int8)
    return RowsAccess::add_integer(rows, std::strtoll(text, nullptr, 10));
  if (type == float4 || type == float8) {
    if (const Result<double> number = Untrusted(text).number()) return RowsAccess::add_number(rows, *number);
  }
  RowsAccess::add_text(rows, std::string_view(text, PQgetlength(result, row, column)));
}

void add_rows(std::optional<Rows>& rows, PGresult* result) {
  const int width = PQnfields(result);
  if (!rows) {
    std::vector<std::string> names(width);
    for (int i = 0; i < width; ++i) names[i] = PQfname(result, i);
    rows = RowsAccess::with_columns(std::make_shared<const std::vector<std::string>>(std::move(names)));
  }
  for (int row = 0; row < PQntuples(result); ++row) {
    for (int column = 0; column < width; ++column) add_cell(*rows, result, row, column);
  }
  if (!std::string_view(PQcmdStatus(result)).starts_with("SELECT")) {
    RowsAccess::set_changed(*rows, std::strtoll(PQcmdTuples(result), nullptr, 10));
  }
}

/// Unnamed each time, so that it survives a new connection and a pooler.
class PostgresStatement : public SqlStatement {
 public:
  PostgresStatement(PostgresEngine& engine, std::string text) : engine_(engine), text_(std::move(text)) {}
  Result<Rows> run(std::span<const Untrusted> values) override { return engine_.execute(text_, values); }

 private:
  PostgresEngine& engine_;
  std::string text_;
};

PGconn* connect(const std::string& connection) {
  // libpq's message for a faulty string quotes it, password and all.
  const bool is_string = connection.find('=') != std::string::npos || connection.find("://") != std::string::npos;
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> parsed(
      PQconninfoParse(connection.c_str(), nullptr), PQconninfoFree);
  if (is_string && !parsed) {
    refuse_declaration("", "database",
                       "the connection string is neither a well-formed URI nor libpq's key=value pairs");
  }
  // A later value wins, so the connection string may set its own time limit. libpq's default is none.
  const char* keys[] = {"connect_timeout", "dbname", "client_encoding", nullptr};
  const char* values[] = {std::getenv("PGCONNECT_TIMEOUT") ? nullptr : "10", connection.c_str(), "UTF8", nullptr};
  return PQconnectdbParams(keys, values, 1);
}

/// Otherwise the server carries on with the statement of a process that was ended, and may commit it.
void end_statements_with_client(PGconn* database) {
  if (PQserverVersion(database) >= 140000) PQclear(PQexec(database, "SET client_connection_check_interval = 100"));
}

/// libpq learns that the server has closed an idle connection only by reading it.
bool is_open(PGconn* database) {
  pollfd news{PQsocket(database), POLLIN, 0};
  while (PQstatus(database) == CONNECTION_OK && poll(&news, 1, 0) > 0 && PQconsumeInput(database) != 0) {
  }
  return PQstatus(database) == CONNECTION_OK;
}

}  // namespace

PostgresEngine::PostgresEngine(const std::string& connection)
    : SqlEngine(Dialect::postgres), handle_(connect(connection), PQfinish) {
  if (PQstatus(handle_.get()) != CONNECTION_OK) refuse_declaration("", "database", PQerrorMessage(handle_.get()));
  PQsetNoticeProcessor(handle_.get(), [](void*, const char*) {}, nullptr);
  end_statements_with_client(handle_.get());
}

PGconn* PostgresEngine::connection() {
  // A transaction that was begun by a script counts too, as a reader's is.
  const PGTransactionStatusType state = PQtransactionStatus(handle_.get());
  if (!in_transaction && state != PQTRANS_INTRANS && state != PQTRANS_INERROR && !is_open(handle_.get())) {
    PQreset(handle_.get());
    end_statements_with_client(handle_.get());
  }
  return handle_.get();
}

Result<std::unique_ptr<SqlStatement>> PostgresEngine::prepare(const std::string& text, std::size_t placeholders) {
  const Result<void> parsed = Reply(PQprepare(connection(), "", text.c_str(), 0, nullptr)).status();
  if (!parsed) return parsed.refusal();
  if (static_cast<std::size_t>(PQnparams(Reply(PQdescribePrepared(handle_.get(), "")).get())) != placeholders) {
    return Refusal{"", "declaration", "write each placeholder as :name"};
  }
  return {std::make_unique<PostgresStatement>(*this, text)};
}

Result<void> PostgresEngine::run_script(const std::string& text) {
  // The server would take this for a ROLLBACK, and report success.
  if (text == "COMMIT" && PQtransactionStatus(handle_.get()) == PQTRANS_INERROR) {
    return failed_transaction();
  }
  return Reply(PQexec(connection(), text.c_str())).status();
}

Result<Rows> PostgresEngine::execute(const std::string& text, std::span<const Untrusted> values,
                                     const SqlLimits* limits) {
  std::vector<std::string> spellings(values.size());
  std::ranges::transform(values, spellings.begin(), spelled);
  std::vector<const char*> pointers(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].kind() != Untrusted::Kind::null) pointers[i] = spellings[i].c_str();
  }
  PGconn* database = connection();
  const int count = static_cast<int>(values.size());
  if (PQsendQueryParams(database, text.c_str(), count, nullptr, pointers.data(), nullptr, nullptr, 0) == 0) {
    return Reply(nullptr).status().refusal();
  }
  if (limits) PQsetSingleRowMode(database);
  std::optional<Rows> rows;
  Result<void> verdict;
  while (const Reply reply{PQgetResult(database)}) {
    if (!verdict) continue;
    verdict = reply.status();
    // COPY has no place here, and libpq would repeat its status for ever.
    if (const auto code = PQresultStatus(reply.get()); code == PGRES_COPY_IN || code == PGRES_COPY_OUT) {
      std::ignore = run_script("");
      return Refusal{"", "database", "COPY is not supported"};
    }
    if (!verdict) continue;
    add_rows(rows, reply.get());
    if (limits) verdict = RowsAccess::check_limits(*rows, *limits);
    if (verdict) continue;
    const std::unique_ptr<PGcancel, void (*)(PGcancel*)> cancel(PQgetCancel(database), PQfreeCancel);
    std::array<char, 256> ignored{};
    PQcancel(cancel.get(), ignored.data(), ignored.size());
  }
  if (!verdict) return verdict.refusal();
  return std::move(rows.value());
}

Database Database::postgres(const std::string& connection) {
  return Database(std::make_shared<PostgresEngine>(connection));
}

}  // namespace weir
