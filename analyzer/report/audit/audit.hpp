// The report for auditors. The page is made from the JSON alone, so the two cannot disagree.
#pragma once

#include <llvm/Support/JSON.h>

#include <optional>
#include <string>

#include "analyzer/findings/outcome.hpp"
#include "analyzer/report/audit/doctor.hpp"

namespace weir::report {

inline constexpr int audit_version = 1;

/// All of json(), and what is derived from it. It holds no time and no path of this machine.
llvm::json::Object audit(const findings::Outcome& outcome, const std::optional<Doctor>& doctor, std::string_view title,
                         llvm::json::Value guard_log = nullptr);

/// One HTML file that loads nothing and has no script.
std::string audit_page(llvm::json::Value facts);

}  // namespace weir::report
