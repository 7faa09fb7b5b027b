#include "analyzer/fix/fix.hpp"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/fix/rewrite.hpp"
#include "analyzer/frontend/workers.hpp"
#include "analyzer/ir/archive.hpp"
#include "analyzer/project/paths.hpp"

namespace weir::fix {
namespace {

using findings::Finding;
using findings::Outcome;

/// What a worker sends back for one call.
struct Planned {
  std::vector<std::uint64_t> begins, ends;
  std::vector<std::string> texts;
  std::string why_not;
};

void fields(auto& io, Planned& planned) { io(planned.begins, planned.ends, planned.texts, planned.why_not); }

std::string path_of(ir::Name file, const Outcome& outcome) {
  return (outcome.root / ir::text_of(file).str()).lexically_normal();
}

Planned plan_call(const CallSite& site, const ir::Position& sink, const Outcome& outcome) {
  std::vector<const flow::Flow*> flows;
  for (const Finding& finding : outcome.findings) {
    if (finding.sink().position != sink) continue;
    if (finding.status == findings::Status::waived) return {.why_not = "a tool with a waiver shares the call"};
    flows.push_back(&finding.flow);
  }
  Planned planned;
  try {
    for (const auto& [span, text] : rewrite(site, flows, outcome.text.whole(sink.file))) {
      planned.begins.push_back(span.begin);
      planned.ends.push_back(span.end);
      planned.texts.push_back(text);
    }
  } catch (const NotMechanical& refusal) {
    planned.why_not = refusal.what();
  }
  return planned;
}

std::vector<Planned> plan_file(const project::Project& project, const std::vector<Rewrite*>& calls,
                               const Outcome& outcome) {
  const ir::Name file = calls.front()->sink.file;
  const std::string name = ir::text_of(file).str();
  const auto unit =
      llvm::find_if(project.units, [&](const project::Unit& each) { return llvm::is_contained(each.own_files, name); });
  if (unit == project.units.end() ||
      !project::within(std::filesystem::weakly_canonical(path_of(file, outcome)).native(), outcome.root.native()))
    throw std::runtime_error("the file is not the project's own");
  std::vector<std::size_t> offsets;
  offsets.reserve(calls.size());
  for (const Rewrite* call : calls) offsets.push_back(outcome.text.offset(file, call->sink.line, call->sink.column));
  std::vector<Planned> plans;
  for (const auto& site : frontend::read_call_sites(project, *unit, path_of(file, outcome), offsets)) {
    const auto* refusal = std::get_if<NotMechanical>(&site);
    plans.push_back(refusal ? Planned{.why_not = refusal->what()}
                            : plan_call(std::get<CallSite>(site), calls[plans.size()]->sink, outcome));
  }
  return plans;
}

/// A project that does not use runtime-guard, and could not include it, would no longer build.
void drop_commands_without_guard(std::vector<Rewrite>& all, cli::CheckRequest request, const Outcome& outcome) {
  for (auto& [path, text] : rewritten_files(all, outcome)) request.project.buffers[path] = std::move(text);
  if (!cli::discover(request).lends_guard_headers) return;
  for (Rewrite& each : all) {
    if (each.edits.empty() || each.rule == rules::Rule::sql) continue;
    each.edits.clear();
    each.why_not =
        "it needs runtime-guard, and <weir/command.hpp> is not on the include path; install it, or add -- -IFOLDER";
  }
}

void plan(std::vector<Rewrite>& all, const cli::CheckRequest& request, const Outcome& outcome) {
  const project::Project project = cli::discover(request);
  std::map<ir::Name, std::vector<Rewrite*>> by_file;
  for (Rewrite& each : all) by_file[each.sink.file].push_back(&each);
  frontend::Workers workers(request.frontend.jobs, request.frontend.cpu_seconds, request.frontend.memory_bytes);
  for (const std::vector<Rewrite*>& calls : llvm::make_second_range(by_file)) {
    const auto take = [&](const frontend::Workers::Outcome& result) {
      auto plans = result.succeeded ? ir::unpack<std::vector<Planned>>(result.text) : std::nullopt;
      if (!plans) plans.emplace(calls.size(), Planned{.why_not = result.text});
      for (const auto& [call, planned] : llvm::zip(calls, *plans)) {
        call->why_not = planned.why_not;
        for (const auto& [begin, end, text] : llvm::zip(planned.begins, planned.ends, planned.texts)) {
          call->edits.push_back({{begin, end}, text});
        }
      }
    };
    workers.add({[&] {
                   std::vector<Planned> plans = plan_file(project, calls, outcome);
                   return ir::pack(plans);
                 },
                 take});
  }
  workers.run();
  if (!project.lends_guard_headers) drop_commands_without_guard(all, request, outcome);
}

/// Checks the rewritten text. Empty if all is well.
std::string fault_in(const std::vector<Rewrite>& tried, cli::CheckRequest request, const Outcome& before) {
  for (auto& [path, text] : rewritten_files(tried, before)) request.project.buffers[path] = std::move(text);
  request.base.reset();
  const Outcome after = cli::check(request);
  for (const findings::Gap& gap : after.coverage.gaps) {
    const auto same = [&](const findings::Gap& old) { return old.file == gap.file && old.kind == gap.kind; };
    if (llvm::any_of(before.coverage.gaps, same)) continue;
    return "the result would not compile: " + gap.cause;
  }
  std::multiset<std::string_view> left;
  for (const Finding& finding : before.findings) {
    const auto mends = [&](const Rewrite& each) { return !each.edits.empty() && each.sink == finding.sink().position; };
    if (llvm::none_of(tried, mends)) left.insert(findings::key_of(finding.fingerprint));
  }
  for (const Finding& finding : after.findings) {
    if (!left.extract(findings::key_of(finding.fingerprint))) return "the result would still have a finding";
  }
  return {};
}

}  // namespace

std::vector<Rewrite> rewrites(const cli::CheckRequest& request, const Outcome& outcome,
                              const std::function<bool(const Finding&)>& chosen) {
  std::vector<Rewrite> all;
  for (const Finding& finding : outcome.findings) {
    const ir::Position& sink = finding.sink().position;
    const bool known = llvm::any_of(all, [&](const Rewrite& each) { return each.sink == sink; });
    if (!known && chosen(finding) && has_rewrite(finding.flow)) all.push_back({sink, finding.flow.rule});
  }
  if (all.empty()) return all;
  plan(all, request, outcome);
  const auto planned = llvm::count_if(all, [](const Rewrite& each) { return !each.edits.empty(); });
  if (planned == 0 || (planned > 1 && fault_in(all, request, outcome).empty())) return all;
  std::vector<Rewrite> sound;
  for (Rewrite& each : all) {
    if (each.edits.empty()) continue;
    sound.push_back(each);
    each.why_not = fault_in(sound, request, outcome);
    if (each.why_not.empty()) continue;
    sound.pop_back();
    each.edits.clear();
  }
  return all;
}

project::Buffers rewritten_files(const std::vector<Rewrite>& rewrites, const Outcome& outcome) {
  std::map<ir::Name, std::vector<Edit>> by_file;
  for (const Rewrite& each : rewrites) {
    if (!each.edits.empty()) llvm::append_range(by_file[each.sink.file], each.edits);
  }
  project::Buffers files;
  for (auto& [file, edits] : by_file) {
    // The includes of all rewrites go ahead of their functions.
    std::vector<Edit> ordered;
    llvm::copy_if(edits, std::back_inserter(ordered), [](const Edit& edit) { return edit.text.starts_with('#'); });
    llvm::append_range(ordered, edits);
    files[path_of(file, outcome)] = edited(outcome.text.whole(file), ordered);
  }
  return files;
}

}  // namespace weir::fix
