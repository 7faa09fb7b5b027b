#include "analyzer/cli/pipeline.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <ctime>

#include "analyzer/findings/sandboxed_runs.hpp"
#include "analyzer/ir/cache.hpp"
#include "analyzer/project/paths.hpp"
#include "rules/yaml_reader.hpp"

namespace weir::cli {
namespace {

namespace fs = std::filesystem;
using findings::Term;

/// What a tree is judged by, besides what its code says.
struct Gate {
  /// Absolute; empty when there is no weir.yaml.
  fs::path config;
  std::optional<rules::YamlValue> document;
  std::optional<std::vector<findings::BaselineRow>> baseline;
  /// If given, the only comments and annotations that take effect.
  const std::vector<Term>* trusted = nullptr;
};

struct Prepared {
  rules::Policy policy;
  project::Project project;
  /// The folder that the policy's globs are relative to.
  fs::path config_dir;
};

struct Checked {
  findings::Outcome outcome;
  /// Those of the code alone: comments, annotations and unchecked files.
  std::vector<Term> terms;
};

std::string utc_date() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 16> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F", gmtime_r(&now, &parts))};
}

fs::path resolved(const fs::path& path) { return fs::weakly_canonical(fs::absolute(path)); }

/// Absolute, with the last part left as it is: a weir.yaml that is a link speaks of the folder that holds the link.
fs::path placed(const fs::path& file) { return resolved(fs::absolute(file).parent_path()) / file.filename(); }

bool lies_in(const fs::path& path, const fs::path& folder) { return project::within(path.native(), folder.native()); }

std::vector<fs::path> paths_of(const CheckRequest& request) {
  return request.project.paths.empty() ? std::vector<fs::path>{"."} : request.project.paths;
}

/// Using only one of several files would silently drop the others' sources and sinks.
fs::path config_for(const std::vector<fs::path>& paths) {
  std::set<std::string> found;
  for (const fs::path& path : paths) {
    if (const auto config = rules::find_config(resolved(path))) found.insert(placed(*config));
  }
  if (found.size() > 1) {
    throw std::runtime_error("these paths have different policies (" + llvm::join(found, ", ") +
                             "); check them one at a time, or choose one with --config");
  }
  return found.empty() ? fs::path() : fs::path(*found.begin());
}

Gate read_gate(const fs::path& config, const CheckRequest& request) {
  Gate gate{config};
  if (request.baseline) gate.baseline = findings::load_baseline(*request.baseline);
  if (config.empty()) return gate;
  const std::string shown = findings::shown_name(config, fs::current_path());
  const project::Buffers& buffers = request.project.buffers;
  const auto unsaved = buffers.find(config);
  gate.document =
      unsaved == buffers.end() ? rules::YamlValue::load(shown) : rules::YamlValue::parse(unsaved->second, shown);
  // Every later reader may now rely on the schema.
  rules::Policy checked;
  rules::read_pack(*gate.document, false, checked);
  return gate;
}

Gate gate_for(const CheckRequest& request) {
  return read_gate(request.config ? placed(*request.config) : config_for(paths_of(request)), request);
}

std::vector<Term> terms_of(const Gate& gate, ir::Name config) {
  std::vector<Term> terms = gate.document ? findings::config_terms(*gate.document, config) : std::vector<Term>();
  if (!gate.baseline) return terms;
  for (const findings::BaselineRow& row : *gate.baseline) terms.push_back(findings::term_of(row));
  return terms;
}

const rules::Policy& builtin_rules() {
  static const rules::Policy policy = rules::builtin_policy();
  return policy;
}

Prepared prepare(const CheckRequest& request, const Gate& gate) {
  project::Request wanted = request.project;
  wanted.paths = paths_of(request);
  Prepared prepared{builtin_rules()};
  if (gate.document) {
    rules::read_pack(*gate.document, false, prepared.policy);
    // A policy that is kept beside the tree, not above it, speaks of the tree.
    const fs::path folder = gate.config.parent_path();
    if (!request.config || lies_in(resolved(wanted.paths.front()), folder)) wanted.config_dir = folder;
  }
  prepared.project = project::discover(wanted, prepared.policy);
  prepared.config_dir = wanted.config_dir.empty() ? prepared.project.root : wanted.config_dir;
  return prepared;
}

ir::Name config_name(const Gate& gate, const fs::path& root) {
  return gate.config.empty() ? ir::Name() : ir::intern(gate.config.lexically_relative(root).string());
}

/// The outcome before any code is parsed, so that a mistake in a waiver is reported at once.
findings::Outcome begin_outcome(const Prepared& prepared, const Gate& gate) {
  const project::Project& project = prepared.project;
  findings::Outcome outcome{.root = project.root,
                            .repository = findings::find_repository(project.root).value_or(fs::current_path()),
                            .text = {project.root, project.overlay},
                            .config = config_name(gate, project.root)};
  std::string rows, digests;
  for (const Term& term : terms_of({.document = gate.document}, {})) rows += term.kind + ": " + term.text + "\n";
  for (const project::Unit& unit : project.units) digests += unit.digest;
  outcome.config_digest = ir::digest(rows);
  outcome.sources_digest = ir::digest(digests);

  for (const rules::Waiver& waiver : prepared.policy.waivers) {
    outcome.waivers.push_back({waiver, {outcome.config, findings::position_of(waiver.where).line}});
  }
  for (const rules::Mapper& mapper : prepared.policy.mappers) {
    if (mapper.built_in) continue;
    outcome.mappers.emplace_back(mapper).where =
        ir::text_of(outcome.config).str() + ":" + std::to_string(findings::position_of(mapper.where).line);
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

/// `repository`, if given, is the root that stored names are relative to.
Checked check_tree(const CheckRequest& request, const Gate& gate, const fs::path& repository = {}) {
  const Prepared prepared = prepare(request, gate);
  Checked checked{begin_outcome(prepared, gate)};
  findings::Outcome& outcome = checked.outcome;
  if (!repository.empty()) outcome.repository = repository;
  outcome.process_sources = request.flow.process_sources;
  const auto trusted = [&](const auto& said) {
    return !gate.trusted || llvm::is_contained(*gate.trusted, findings::term_of(said));
  };

  frontend::Lowered lowered = lower(prepared.project, request);
  outcome.coverage = findings::parse_coverage(prepared.project, lowered);
  for (ir::Unit& unit : lowered.units) {
    for (const ir::Annotation& annotation : unit.annotations) {
      const Term term = findings::term_of(annotation);
      if (!llvm::is_contained(checked.terms, term)) checked.terms.push_back(term);
    }
    std::erase_if(unit.annotations, std::not_fn(trusted));
  }
  outcome.sandboxed_runs = findings::sandboxed_runs(lowered.units);
  flow::Result result = flow::analyse(std::move(lowered.units), prepared.policy, request.flow);
  refuse_bad_annotations(result, outcome);

  findings::judge(outcome, std::move(result), gate.baseline, request.today.empty() ? utc_date() : request.today,
                  trusted);
  findings::accept_gaps(outcome.coverage, prepared.policy.accepted,
                        outcome.root.lexically_relative(prepared.config_dir));
  if (!request.base) return checked;
  for (const findings::Waiver& waiver : outcome.waivers) {
    if (waiver.in_comment) checked.terms.push_back(findings::term_of(waiver));
  }
  llvm::append_range(checked.terms, findings::unchecked_terms(
                                        outcome.coverage, std::bind_front(&findings::Outcome::stored_name, &outcome)));
  return checked;
}

struct Base {
  /// With the name that its weir.yaml has in this tree.
  Gate gate;
  std::vector<Term> terms;
};

/// Checks the same paths in the base's checkout. A file of policy outside the repository serves both trees.
Base check_base(const CheckRequest& request, const Gate& own_gate) {
  const std::vector<fs::path> paths = paths_of(request);
  const fs::path head = findings::find_repository(resolved(paths.front())).value_or(fs::current_path());
  const fs::path base = resolved(*request.base);
  if (!fs::is_directory(base)) throw std::runtime_error("--base: " + request.base->string() + " is not a folder");
  const auto moved = [](const fs::path& path, const fs::path& from, const fs::path& to) {
    return lies_in(path, from) ? (to / path.lexically_relative(from)).lexically_normal() : path;
  };
  // By its name, not by where links lead: the change under review may have made them.
  const auto in_base = [&](const fs::path& path) { return moved(fs::absolute(path).lexically_normal(), head, base); };

  CheckRequest wanted = request;
  // The database and the buffers describe this tree.
  wanted.project = {.flags = request.project.flags};
  std::ranges::transform(paths, std::back_inserter(wanted.project.paths), in_base);
  fs::path config = request.config ? in_base(*request.config) : config_for(wanted.project.paths);
  if (!request.config && !lies_in(config, base)) config = lies_in(own_gate.config, head) ? "" : own_gate.config;
  if (!fs::exists(config)) config.clear();
  if (request.baseline) wanted.baseline = in_base(*request.baseline);
  if (request.baseline && !fs::exists(*wanted.baseline)) wanted.baseline.reset();

  Base result{read_gate(config, wanted)};
  std::erase_if(wanted.project.paths, [](const fs::path& path) { return !fs::exists(path); });
  if (!wanted.project.paths.empty()) result.terms = check_tree(wanted, result.gate, base).terms;
  llvm::append_range(result.terms, terms_of(result.gate, {}));
  result.gate.config = moved(config, base, head);
  return result;
}

findings::Outcome check_against_base(const CheckRequest& request, const Gate& gate) {
  Base base;
  std::optional<findings::Warning> broken_base;
  try {
    base = check_base(request, gate);
  } catch (const rules::ConfigError& error) {
    // The change under review may be the one that mends it.
    if (request.policy_from_base) throw;
    broken_base = {
        {}, std::string("the base's policy cannot be read, so all of this one is shown as new: ") + error.what()};
  }
  base.gate.trusted = &base.terms;
  auto [outcome, code_terms] = check_tree(request, request.policy_from_base ? base.gate : gate);
  if (broken_base) outcome.warnings.push_back(*broken_base);

  std::vector<Term> terms = terms_of(gate, config_name(gate, outcome.root));
  llvm::append_range(terms, code_terms);
  outcome.policy_changes = findings::policy_changes(base.terms, terms);
  for (findings::PolicyChange& change : *outcome.policy_changes) {
    const bool follows_the_code =
        change.term.kind == "unchecked" || (change.term.kind == "annotation" && !change.added);
    change.in_force = !request.policy_from_base || follows_the_code;
  }
  return std::move(outcome);
}

}  // namespace

void preload() { builtin_rules(); }

project::Project discover(const CheckRequest& request) { return prepare(request, gate_for(request)).project; }

frontend::Lowered lower(const project::Project& project, const CheckRequest& request) {
  const ir::Cache cache(request.cache_folder);
  frontend::Lowered lowered = frontend::lower_project(project, cache, request.frontend);
  if (cache.lasting() && lowered.from_cache < lowered.units.size()) cache.prune();
  return lowered;
}

findings::Outcome check(const CheckRequest& request) {
  const Gate gate = gate_for(request);
  return request.base ? check_against_base(request, gate) : check_tree(request, gate).outcome;
}

}  // namespace weir::cli
