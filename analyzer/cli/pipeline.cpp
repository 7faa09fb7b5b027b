#include "analyzer/cli/pipeline.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <ctime>

#include "analyzer/ir/cache.hpp"
#include "rules/yaml_reader.hpp"

namespace weir::cli {
namespace {

namespace fs = std::filesystem;

std::string utc_date() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 16> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F", gmtime_r(&now, &parts))};
}

fs::path resolved(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); }

/// Using only one of several files would silently drop the others' sources and sinks.
fs::path config_for(const std::vector<fs::path>& paths) {
  std::set<std::string> found;
  for (const fs::path& path : paths) {
    if (const auto config = rules::find_config(resolved(path))) found.insert(config->lexically_normal());
  }
  if (found.size() > 1) {
    throw std::runtime_error("these paths have different policies (" + llvm::join(found, ", ") +
                             "); check them one at a time, or choose one with --config");
  }
  return found.empty() ? fs::path() : fs::path(*found.begin());
}

void read_config(Prepared& prepared, const project::Buffers& buffers) {
  const std::string shown = prepared.config.lexically_proximate(fs::current_path());
  const auto unsaved = buffers.find(prepared.config);
  const bool saved = unsaved == buffers.end();
  rules::read_pack(saved ? rules::YamlValue::load(shown) : rules::YamlValue::parse(unsaved->second, shown), false,
                   prepared.policy);
  if (!saved) {
    prepared.config_text = unsaved->second;
  } else if (const auto file = llvm::MemoryBuffer::getFile(shown)) {
    prepared.config_text = (*file)->getBuffer();
  }
}

/// The outcome before any code is parsed, so that a mistake in a waiver is reported at once.
findings::Outcome begin_outcome(const Prepared& prepared) {
  const project::Project& project = prepared.project;
  findings::Outcome outcome{.root = project.root,
                            .repository = findings::find_repository(project.root).value_or(fs::current_path()),
                            .text = {project.root, project.overlay}};
  const std::string config = prepared.config.lexically_relative(project.root);
  if (!prepared.config.empty()) {
    outcome.config = ir::intern(config);
    outcome.config_digest = ir::digest(prepared.config_text);
  }
  for (const rules::Waiver& waiver : prepared.policy.waivers) {
    outcome.waivers.push_back({waiver, {outcome.config, findings::position_of(waiver.where).line}});
  }
  for (const rules::Mapper& mapper : prepared.policy.mappers) {
    if (mapper.built_in) continue;
    outcome.mappers.push_back(mapper);
    outcome.mappers.back().where = config + ":" + std::to_string(findings::position_of(mapper.where).line);
  }
  std::set<std::string_view> files;
  for (const project::Unit& unit : project.units) files.insert(unit.own_files.begin(), unit.own_files.end());
  for (const std::string_view file : files) {
    std::ranges::move(findings::comment_waivers(ir::intern(file), outcome.text), std::back_inserter(outcome.waivers));
  }
  return outcome;
}

void refuse_bad_annotations(const flow::Result& result, const findings::Outcome& outcome) {
  std::vector<std::string> lines;
  lines.reserve(result.bad_annotations.size());
  for (const auto& [position, message] : result.bad_annotations) {
    lines.push_back(outcome.name_from(fs::current_path(), position.file) + ":" + std::to_string(position.line) + ": " +
                    ir::text_of(message).str());
  }
  if (!lines.empty()) throw rules::ConfigError(llvm::join(lines, "\n"));
}

}  // namespace

Prepared prepare(const CheckRequest& request) {
  project::Request wanted = request.project;
  if (wanted.paths.empty()) wanted.paths = {"."};
  Prepared prepared{.policy = rules::builtin_policy(),
                    .config = request.config ? resolved(*request.config) : config_for(wanted.paths)};
  if (!prepared.config.empty()) {
    read_config(prepared, wanted.buffers);
    // A policy that is kept beside the tree, not above it, speaks of the tree.
    const fs::path folder = prepared.config.parent_path();
    const bool above = *resolved(wanted.paths.front()).lexically_relative(folder).begin() != "..";
    if (above || !request.config) wanted.config_dir = folder;
  }
  prepared.project = project::discover(wanted, prepared.policy);
  prepared.config_dir = wanted.config_dir.empty() ? prepared.project.root : wanted.config_dir;
  return prepared;
}

frontend::Lowered lower(const project::Project& project, const CheckRequest& request) {
  const ir::Cache cache(request.cache_folder);
  frontend::Lowered lowered = frontend::lower_project(project, cache, request.frontend);
  if (cache.lasting() && lowered.from_cache < lowered.units.size()) cache.prune();
  return lowered;
}

findings::Outcome check(const CheckRequest& request) {
  std::optional<std::vector<findings::BaselineRow>> baseline;
  if (request.baseline) baseline = findings::load_baseline(*request.baseline);
  const Prepared prepared = prepare(request);
  findings::Outcome outcome = begin_outcome(prepared);
  outcome.process_sources = request.flow.process_sources;

  frontend::Lowered lowered = lower(prepared.project, request);
  outcome.coverage = findings::parse_coverage(prepared.project, lowered);
  flow::Result result = flow::analyse(std::move(lowered.units), prepared.policy, request.flow);
  refuse_bad_annotations(result, outcome);

  findings::judge(outcome, std::move(result), baseline, request.today.empty() ? utc_date() : request.today);
  findings::accept_gaps(outcome.coverage, prepared.policy.accepted,
                        outcome.root.lexically_relative(prepared.config_dir));
  return outcome;
}

}  // namespace weir::cli
