#include "runtime-guard/enforce/session.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "runtime-guard/enforce/confinement.hpp"
#include "runtime-guard/mappers/writing.hpp"
#include "runtime-guard/sandbox/failure.hpp"
#include "runtime-guard/sandbox/files.hpp"
#include "runtime-guard/sandbox/helper_process.hpp"
#include "runtime-guard/scan/finding.hpp"

namespace weir::enforcement {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using sandbox::must;

constexpr std::uintmax_t most_own_bytes = 32U << 20U;

void say(const std::string& text) { std::fprintf(stderr, "weir-guard: %s\n", text.c_str()); }

/// Names come from the model too.
std::string shown(std::string_view name) { return scan::printable(name.substr(0, 200)); }

std::string listed(const std::vector<std::string>& paths) {
  std::string text;
  for (const std::string& path : paths) text.append(text.empty() ? "" : ", ").append(path);
  return text;
}

Settings with_scratch(Settings settings, const std::string& folder) {
  if (settings.is_writable(folder)) {
    throw sandbox::Failure("the server could write the guard's own folder " + folder +
                           "; set TMPDIR to a folder outside the roots");
  }
  settings.guard.write.push_back(folder + "/tmp");
  return settings;
}

void add_name(std::string_view text, std::span<std::atomic<std::uint64_t>> words) {
  if (text.size() >= PATH_MAX) return;
  while (text.size() > 1 && text.ends_with('/')) text.remove_suffix(1);
  const std::string name(text.substr(text.rfind('/') + 1));
  const char* rest = name.c_str();
  const std::uint64_t key = Filter::take_key(rest);
  words[Filter::word_of(key) % words.size()] |= Filter::bits_of(key);
}

}  // namespace

Session::Folder::Folder() {
  // A socket's path is short.
  path = fs::canonical(fs::temp_directory_path());
  path = (path.size() > 80 ? "/tmp" : path) + "/weir-XXXXXX";
  if (!mkdtemp(path.data())) throw sandbox::Failure(sandbox::cannot("make " + path));
  fs::create_directory(path + "/tmp");
}

Session::Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

Session::Session(const EnforceOptions& options, const std::vector<std::string>& command, void (*on_thread)())
    : monitor_(options.monitor),
      interposer_(fs::canonical(sandbox::find_helper("libweir-interposer.so"))),
      judge_(with_scratch(read_settings(options), folder_.path)) {
  if (interposer_.find_first_of(": ") != std::string::npos) {
    throw sandbox::Failure("the loader cannot preload from a path with a space or colon: " + interposer_);
  }
  if (interposer_.size() > most_interposer_path_bytes)
    throw sandbox::Failure("Weir's path is too long: " + interposer_);
  if (!monitor_ && !options.dangerously_without_landlock) ruleset_ = confinement_for(judge_.settings());
  if (!options.log.empty()) {
    const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW;
    log_ = Descriptor(must(open(options.log.c_str(), flags, 0600), "open the log " + options.log));
    if (judge_.settings().is_writable(fs::canonical(options.log).native())) {
      say("the server can write the log; keep it outside the roots to use it as evidence");
    }
  }
  share_filter();
  learn_own_text(command);
  announce(command);
  reception_.emplace(folder() + socket_file, std::bind_front(&Session::answer, this), on_thread);
}

Session::~Session() {
  reception_.reset();
  munmap(filter_, sizeof(Filter));
}

void Session::share_filter() {
  const std::string path = folder() + filter_file;
  const Descriptor file(must(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0400), "make " + path));
  errno = posix_fallocate(file.get(), 0, sizeof(Filter));
  void* mapped =
      errno != 0 ? MAP_FAILED : mmap(nullptr, sizeof(Filter), PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (mapped == MAP_FAILED) throw sandbox::Failure(sandbox::cannot("map " + path));
  filter_ = new (mapped) Filter{.monitor = monitor_};
  std::span<char> room(filter_->roots);
  for (const std::string& root : judge_.settings().guard.roots) {
    if (root.size() + 2 < room.size()) room = room.subspan((root + '/').copy(room.data(), room.size()) + 1);
  }
}

void Session::learn_own_text(const std::vector<std::string>& command) {
  const Settings& settings = judge_.settings();
  for (const std::string& word : command) {
    judge_.add_own_text('\0' + word + '\0');
    std::error_code missing;
    const fs::path file = fs::canonical(word, missing);
    // An interpreter holds every short word, and a writable file may hold the model's.
    if (missing || rules::find_program(settings.programs, word) || settings.is_writable(file.native())) continue;
    if (fs::is_regular_file(file) && fs::file_size(file) <= most_own_bytes) {
      judge_.add_own_text(sandbox::read_text(AT_FDCWD, file));
    }
  }
  for (char** entry = environ; entry && *entry; ++entry) judge_.add_own_variable(*entry);
}

std::vector<std::pair<std::string, std::string>> Session::variables() const {
  // io_uring would take Node's file operations past libc.
  return {{"TMPDIR", folder() + "/tmp"}, {"UV_USE_IO_URING", "0"}};
}

void Session::announce(const std::vector<std::string>& command) {
  const Settings& settings = judge_.settings();
  for (const std::string& note : settings.notes) say(note);
  const std::string roots = settings.guard.roots.empty() ? "none (name one with --root)" : listed(settings.guard.roots);
  say(std::string(monitor_ ? "monitoring only" : "enforcing") + "; roots: " + roots +
      "; policy: " + (settings.config.empty() ? "built-in" : settings.config));
  say(std::string("layers: sink checks ") + (monitor_ ? "log" : "on") + "; Landlock " +
      (ruleset_
           ? "on, so credentials are unreadable and writes go only to the roots and " + listed(settings.guard.write)
           : "OFF"));
  if (ruleset_ && sandbox::kernel_landlock_abi() < landlock_abi_for_truncation) {
    say("before Linux 6.2, Landlock does not keep the server from truncating a file outside those; only the sink "
        "checks do");
  }
  write_log(Json{
      {"version", log_version},
      {"event", "start"},
      {"time", utc_now()},
      {"server", shown(command.empty() ? program_invocation_short_name : fs::path(command[0]).filename().string())},
      {"mode", monitor_ ? "monitor" : "enforce"},
      {"layers", ruleset_ ? Json{"sinks", "landlock"} : Json::array({"sinks"})}}
                .dump());
}

void Session::confine() {
  if (!ruleset_) return;
  must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "give up new privileges");
  ruleset_->enforce();
}

std::shared_ptr<Call> Session::begin_call(std::string tool) {
  tool.resize(std::min<std::size_t>(tool.size(), 200));
  auto call = std::make_shared<Call>(Call{std::move(tool)});
  const std::lock_guard lock(mutex_);
  in_flight_.insert(call.get());
  return call;
}

bool Session::learn(std::string_view text, const Origin& origin) {
  const std::lock_guard lock(mutex_);
  const Memory& memory = judge_.memory();
  const std::size_t before = memory.additions();
  judge_.learn(text, origin);
  const std::size_t count = memory.additions() - before;
  if (memory.forgotten() != forgotten_at_rebuild_) {
    if (forgotten_at_rebuild_ == 0) {
      say("the memory of untrusted strings is full, so the oldest are being forgotten");
      write_log(Json{{"version", log_version}, {"event", "forgetting"}, {"time", utc_now()}}.dump());
    }
    forgotten_at_rebuild_ = memory.forgotten();
    // Built aside, so that the bits of what is still remembered are never clear.
    std::vector<std::atomic<std::uint64_t>> words(Filter::words);
    for (const Needle& needle : memory.needles()) add_name(needle.text, words);
    for (std::size_t i = 0; i < Filter::words; ++i) filter_->names[i] = words[i].load();
  }
  auto newest = memory.needles().rbegin();
  for (std::size_t i = 0; i < count && newest != memory.needles().rend(); ++i, ++newest) {
    add_name(newest->text, filter_->names);
    add_name(newest->text, filter_->recent_names);
  }
  if (text.find('%') != std::string_view::npos) filter_->any_percent = true;
  if (count > 0) filter_->any_text = true;
  return !memory.is_overfull();
}

std::string Session::refusal_of(const Call& call, bool failed) {
  const std::lock_guard lock(mutex_);
  return call.refusal.empty() && failed ? call.possible_refusal : call.refusal;
}

void Session::end_call(Call& call) {
  const std::lock_guard lock(mutex_);
  call.in_flight = false;
  in_flight_.erase(&call);
  if (in_flight_.empty()) std::ranges::for_each(filter_->recent_names, [](auto& word) { word = 0; });
}

bool Session::answer(Question question) {
  // The interposer's own entry names no untrusted text, wherever it is installed.
  std::erase(question.environment, "LD_PRELOAD=" + interposer_);
  const std::lock_guard lock(mutex_);
  const std::optional<Objection> objection = judge_.decide(question);
  if (objection) record(question, *objection);
  return !objection || objection->waived || monitor_;
}

void Session::record(const Question& question, const Objection& objection) {
  Call& call = *objection.origin.call;
  const char* decision = objection.waived ? "waived" : monitor_ ? "would-refuse" : "refused";
  const std::string rule(rules::name_of(objection.rule));
  write_log(Json{{"version", log_version},
                 {"event", "decision"},
                 {"time", utc_now()},
                 {"tool", shown(call.tool)},
                 {"argument", shown(objection.origin.argument)},
                 {"rule", rule},
                 {"decision", decision},
                 {"reason", objection.reason},
                 {"kept", !call.in_flight},
                 {"function", shown(question.function)},
                 {"process", shown(question.asker)}}
                .dump());
  if (objection.waived) return;
  const std::string why = " (" + rule + "): argument '" + shown(objection.origin.argument) + "' of " +
                          (call.in_flight ? "'" : "an earlier call to '") + shown(call.tool) + "' " + objection.reason;
  say((monitor_ ? "would refuse" : "refused") + why);
  if (monitor_) return;
  const std::string message = "weir-guard refused this call" + why;
  if (call.in_flight) {
    if (call.refusal.empty()) call.refusal = message;
    return;
  }
  for (Call* other : in_flight_) (in_flight_.size() == 1 ? other->refusal : other->possible_refusal) = message;
}

void Session::write_log(const std::string& line) {
  errno = log_ ? append_whole(log_.get(), line + '\n') : 0;
  if (errno != 0) say(sandbox::cannot("write the log"));
}

}  // namespace weir::enforcement
