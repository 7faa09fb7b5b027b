#include "analyzer/frontend/shared_headers.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

#include "analyzer/frontend/assumed_headers.hpp"

namespace weir::frontend {
namespace {

struct Usage {
  std::string defines;
  std::size_t units = 0;
  bool agreed = true;
};

void choose_headers(const project::Project& project, HeaderPlan& plan) {
  llvm::MapVector<llvm::StringRef, Usage> usages;
  std::map<std::string, std::size_t> assumed_by;
  AssumedHeaders assumed(project);
  std::set<std::string> include_flags;
  for (const std::size_t index : plan.units) {
    const project::Unit& unit = project.units[index];
    for (const project::LibraryInclude& include : unit.library_includes) {
      if (include.header.empty()) {
        for (const std::string& header : assumed.of(unit)) ++assumed_by[header];
        continue;
      }
      Usage& usage = usages[include.header];
      if (usage.units++ == 0) usage.defines = include.defines;
      usage.agreed &= usage.defines == include.defines;
    }
    for (const std::string& flag : unit.include_flags) {
      if (!flag.starts_with("-iquote") && include_flags.insert(flag).second) plan.include_flags.push_back(flag);
    }
  }
  for (const auto& [header, units] : assumed_by) usages[header].units = std::max(usages[header].units, units);
  for (const auto& [header, usage] : usages) {
    // Where units disagree, one that does configure the header finds that out and parses it for itself.
    if (usage.units > 1) plan.headers.push_back({header.str(), usage.agreed ? usage.defines : ""});
  }
}

}  // namespace

std::vector<HeaderPlan> plan_shared_headers(const project::Project& project) {
  std::map<std::vector<std::string>, HeaderPlan> groups;
  for (const auto& [index, unit] : llvm::enumerate(project.units)) {
    // A forced include comes before everything, and may configure any library.
    if (llvm::is_contained(unit.include_flags, "-include")) continue;
    HeaderPlan& plan = groups[unit.flags];
    plan.is_cxx = unit.is_cxx;
    plan.flags = unit.flags;
    plan.units.push_back(index);
  }
  std::vector<HeaderPlan> plans;
  for (auto& [flags, plan] : groups) {
    choose_headers(project, plan);
    if (!plan.headers.empty()) plans.push_back(std::move(plan));
  }
  return plans;
}

}  // namespace weir::frontend
