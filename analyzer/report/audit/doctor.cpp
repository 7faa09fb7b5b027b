#include "analyzer/report/audit/doctor.hpp"

#include <stdexcept>

#include "analyzer/project/json_io.hpp"

namespace weir::report {

using llvm::json::ObjectMapper;
using llvm::json::Path;
using llvm::json::Value;

// NOLINTNEXTLINE(readability-identifier-naming): LLVM looks for this name.
static bool fromJSON(const Value& value, Probe& probe, Path path) {
  ObjectMapper row(value, path);
  if (!(row && row.map("id", probe.id) && row.map("category", probe.category) && row.map("question", probe.question) &&
        row.map("description", probe.description) && row.map("verdict", probe.verdict))) {
    return false;
  }
  if (const auto* attempt = value.getAsObject()->getObject("attempt"))
    probe.detail = attempt->getString("detail").value_or("");
  return true;
}

Doctor load_doctor(const std::string& file) {
  const Value document = project::load_json(file);
  const llvm::json::Object* top = document.getAsObject();
  if (!top || top->getString("schema") != "weir-doctor" || !top->getObject("sandbox") || !top->getObject("host")) {
    throw std::runtime_error(file + ": not the output of 'weir-guard doctor --format json'");
  }
  if (top->getInteger("schema_version") != 1) {
    throw std::runtime_error(file + ": this Weir reads version 1 of the doctor's output");
  }
  Doctor doctor{.kernel = top->getObject("host")->getString("kernel").value_or("").str(),
                .sandbox = *top->getObject("sandbox")};
  Path::Root root("doctor");
  const Path path(root);
  ObjectMapper all(document, path), sandbox(*top->get("sandbox"), path.field("sandbox"));
  if (!(all.map("time", doctor.time) && all.map("probes", doctor.probes) && sandbox.map("tier", doctor.tier) &&
        sandbox.map("refusal", doctor.refusal) && sandbox.mapOptional("lacked", doctor.lacked))) {
    throw std::runtime_error(file + ": " + llvm::toString(root.getError()));
  }
  return doctor;
}

}  // namespace weir::report
