#pragma once

#include <libpq-fe.h>

#include "runtime-guard/mappers/sql/engine.hpp"

namespace weir {

class PostgresEngine : public SqlEngine {
 public:
  explicit PostgresEngine(const std::string& connection);
  Result<std::unique_ptr<SqlStatement>> prepare(const std::string& text, std::size_t placeholders) override;
  Result<void> run_script(const std::string& text) override;
  /// By the extended protocol, in which the server refuses a second statement.
  Result<Rows> execute(const std::string& text, std::span<const Untrusted> values, const SqlLimits* limits = nullptr);

 private:
  /// Connects again after a loss, unless that would carry on a transaction as if nothing had happened.
  PGconn* connection();

  std::unique_ptr<PGconn, void (*)(PGconn*)> handle_;
};

}  // namespace weir
