#include "analyzer/frontend/frontend.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

#include "analyzer/frontend/parse.hpp"
#include "analyzer/frontend/workers.hpp"
#include "analyzer/ir/archive.hpp"
#include "analyzer/ir/format.hpp"
#include "frontend_version.hpp"

namespace weir::frontend {
namespace {

/// Precompiling costs about as much as this many parses of the same headers.
constexpr std::size_t min_cxx_units_to_share = 2, min_c_units_to_share = 4;

struct CachedUnit {
  /// Keys of lists of dependencies. Most units have the same long list of system headers.
  std::vector<std::string> shared_dependencies;
  std::vector<Dependency> dependencies;
  /// The identities of the functions that it holds, and of those that it leaves to other units.
  std::vector<std::uint64_t> defined, borrowed;
  std::string ir;
};

void fields(auto& io, CachedUnit& unit) {
  io(unit.shared_dependencies, unit.dependencies, unit.defined, unit.borrowed, unit.ir);
}

class Scheduler {
 public:
  Scheduler(const project::Project& project, const ir::Cache& cache, const Options& options)
      : project_(project),
        units_(project.units),
        cache_(cache),
        options_(options),
        stamps_(project.root),
        workers_(options.jobs, options.cpu_seconds, options.memory_bytes),
        lowered_(project.units.size()),
        failures_(project.units.size()) {}

  Lowered run() {
    std::set<std::size_t> wanted;
    for (std::size_t index = options_.shard; index < units_.size(); index += options_.shard_count) wanted.insert(index);
    obtain(std::move(wanted));
    if (options_.shard_count == 1) obtain(stop_vain_borrowing());

    Lowered result;
    llvm::DenseMap<std::pair<ir::Symbol, std::uint32_t>, std::size_t> first_units;
    for (std::size_t index = 0; index < units_.size(); ++index) {
      if (!failures_[index].empty()) result.skipped.push_back({units_[index].file, failures_[index]});
      if (lowered_[index].ir.empty()) continue;
      std::optional<ir::Unit> unit = ir::read_unit(std::exchange(lowered_[index], {}).ir);
      if (!unit) throw std::logic_error("unreadable IR for " + units_[index].file);
      // One unit may hold two bodies of a function, for two systems.
      std::erase_if(unit->functions, [&](const ir::Function& function) {
        const auto file = static_cast<std::uint32_t>(function.position.file);
        return first_units.try_emplace({function.symbol, file}, index).first->second != index;
      });
      result.units.push_back(std::move(*unit));
      result.from_cache += !parsed_.contains(index);
    }
    return result;
  }

 private:
  /// Takes each of these units from the cache, or else parses it.
  void obtain(std::set<std::size_t> units) {
    std::erase_if(units, [&](std::size_t index) {
      const std::optional<std::string> entry = cache_.read(key_of(units_[index]));
      if (entry && load(index, *entry, /*check=*/true)) return true;
      if (!options_.session.empty()) failures_[index] = cache_.read(failure_key_of(index)).value_or("");
      return !failures_[index].empty();
    });
    if (units.empty()) return;
    total_ += units.size();
    parsed_.insert(units.begin(), units.end());
    std::vector<HeaderPlan> plans = options_.share_headers ? plan_shared_headers(project_) : std::vector<HeaderPlan>();
    for (HeaderPlan& plan : plans) {
      std::erase_if(plan.units, [&](std::size_t index) { return units.erase(index) == 0; });
      if (!plan.units.empty()) schedule(plan);
    }
    for (const std::size_t index : units) schedule(index, nullptr);
    workers_.run();
  }

  /// The units that left a function to others of which none has it, as when a macro of theirs brings it in or the
  /// other unit crashed. They borrow nothing from now on.
  std::set<std::size_t> stop_vain_borrowing() {
    llvm::DenseSet<std::uint64_t> defined;
    for (const CachedUnit& unit : lowered_) defined.insert_range(unit.defined);
    std::set<std::size_t> found;
    for (std::size_t index = 0; index < units_.size(); ++index) {
      if (llvm::all_of(lowered_[index].borrowed, [&](std::uint64_t each) { return defined.contains(each); })) continue;
      units_[index].borrowed_files.clear();
      found.insert(index);
    }
    return found;
  }

  static std::string key(const std::string& inputs) { return ir::digest(WEIR_FRONTEND_VERSION + inputs); }

  std::string key_of(const project::Unit& unit) const {
    // Whether a header is a library's decides whether its bodies are lowered.
    return key(unit.digest + unit.file + llvm::join(unit.own_files, "\n") + "\n\n" +
               llvm::join(unit.borrowed_files, "\n"));
  }

  std::string failure_key_of(std::size_t index) const { return key(options_.session + key_of(units_[index])); }

  bool still_hold(const std::string& list_key) {
    const auto [entry, added] = lists_.try_emplace(list_key);
    if (!added) return entry->second;
    const auto list = ir::unpack<std::vector<Dependency>>(cache_.read(list_key).value_or(""));
    return entry->second = list && stamps_.hold(*list);
  }

  bool load(std::size_t index, llvm::StringRef bytes, bool check) {
    std::optional<CachedUnit> entry = ir::unpack<CachedUnit>(bytes);
    const auto holds = [&](const std::string& list) { return still_hold(list); };
    if (!entry || (check && !(stamps_.hold(entry->dependencies) && llvm::all_of(entry->shared_dependencies, holds))))
      return false;
    lowered_[index] = std::move(*entry);
    return true;
  }

  const HeaderIndex* open_header(const std::string& header_key) {
    std::optional<HeaderIndex> index = ir::unpack<HeaderIndex>(cache_.read(header_key).value_or(""));
    if (!index || !stamps_.hold(index->dependencies)) return nullptr;
    index->path = cache_.path_of(header_key + ".pch");
    const auto file = llvm::MemoryBuffer::getFile(index->path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (!file || llvm::xxh3_64bits((*file)->getBuffer()) != index->checksum) return nullptr;
    return &headers_.emplace_back(std::move(*index));
  }

  void schedule(const HeaderPlan& plan) {
    std::string inputs = llvm::join(plan.flags, "\n") + llvm::join(plan.include_flags, "\n");
    for (const auto& [header, defines] : plan.headers) inputs += defines + header;
    const std::string header_key = key(inputs);
    const auto schedule_units = [this, &plan](const HeaderIndex* shared) {
      for (const std::size_t index : plan.units) schedule(index, shared);
    };
    const HeaderIndex* cached = open_header(header_key);
    if (cached || plan.units.size() < (plan.is_cxx ? min_cxx_units_to_share : min_c_units_to_share))
      return schedule_units(cached);
    workers_.add({[this, &plan, header_key] {
                    const auto index = precompile(project_, plan, cache_.path_of(header_key + ".pch"));
                    if (index) cache_.write(header_key, ir::pack(*index));
                    return std::string();
                  },
                  [=, this](const Workers::Outcome& /*outcome*/) { schedule_units(open_header(header_key)); }});
  }

  void schedule(std::size_t index, const HeaderIndex* shared) {
    workers_.add({[=, this] { return lower(units_[index], shared); },
                  [=, this](const Workers::Outcome& outcome) {
                    if (!outcome.succeeded && !outcome.out_of_time && shared) return schedule(index, nullptr);
                    if (!outcome.succeeded || !load(index, outcome.text, /*check=*/false)) {
                      failures_[index] = outcome.text;
                      if (!options_.session.empty()) cache_.write(failure_key_of(index), outcome.text);
                    }
                    if (options_.on_progress) options_.on_progress(++done_, total_, units_[index].file);
                  }});
  }

  std::string lower(const project::Unit& unit, const HeaderIndex* shared) {
    const ParsedUnit parsed = parse_unit(project_, unit, shared);
    CachedUnit entry{.borrowed = parsed.borrowed, .ir = ir::write_unit(parsed.unit)};
    for (const ir::Function& function : parsed.unit.functions) {
      entry.defined.push_back(identity_of(function.symbol, function.position.file));
    }
    const llvm::DenseSet<llvm::StringRef> in_digest(unit.own_files.begin(), unit.own_files.end());
    std::vector<Dependency> system;
    for (const std::string& file : parsed.files_consulted) {
      if (in_digest.contains(llvm::StringRef(file).substr(project_.root.native().size() + 1))) continue;
      Dependency dependency = stamps_.of(file);
      (dependency.path.starts_with('/') ? system : entry.dependencies).push_back(std::move(dependency));
    }
    entry.shared_dependencies.push_back(store(system));
    if (parsed.used_shared_header) entry.shared_dependencies.push_back(store(shared->dependencies));
    std::string bytes = ir::pack(entry);
    cache_.write(key_of(unit), bytes);
    return bytes;
  }

  std::string store(const std::vector<Dependency>& list) const {
    const std::string bytes = ir::pack(list);
    std::string list_key = ir::digest(bytes);
    if (!cache_.read(list_key)) cache_.write(list_key, bytes);
    return list_key;
  }

  const project::Project& project_;
  std::vector<project::Unit> units_;
  const ir::Cache& cache_;
  const Options& options_;
  Stamps stamps_;
  Workers workers_;
  std::deque<HeaderIndex> headers_;
  llvm::StringMap<bool> lists_;
  /// By unit. The IR stays packed until all are in, so that names are interned in one order whatever the timing.
  std::vector<CachedUnit> lowered_;
  std::vector<std::string> failures_;
  std::set<std::size_t> parsed_;
  std::size_t done_ = 0, total_ = 0;
};

}  // namespace

Lowered lower_project(const project::Project& project, const ir::Cache& cache, const Options& options) {
  return Scheduler(project, cache, options).run();
}

}  // namespace weir::frontend
