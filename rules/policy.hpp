// What the built-in packs and a project's weir.yaml say: both have this one schema.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rules/effect.hpp"
#include "rules/programs.hpp"
#include "rules/rule.hpp"

namespace weir::rules {

/// Positions of a call, besides the arguments, which count from 0.
inline constexpr int returned = -1;
inline constexpr int receiver = -2;

/// A function, written `NAME` or `NAME@TYPE,TYPE` to pick overloads.
struct Signature {
  /// A suffix of the qualified name, or all of it when it starts with `::`. The last part may be `*`.
  std::string name;
  /// One word for each argument; a last `*` stands for any further ones.
  std::optional<std::vector<std::string>> parameters;
};

/// Whether `pattern`, written as Signature::name, names `qualified`.
bool name_matches(std::string_view pattern, std::string_view qualified);

enum class SourceKind : std::uint8_t {
  function,
  callback,
  override_,
  field,
  type,
  variable,
  key,
  holder,
  marker,
  handler
};

struct Source {
  SourceKind kind = SourceKind::function;
  std::vector<Signature> names;
  /// The positions that a function taints, or the parameters of a callback or override.
  std::vector<int> positions;
  /// A key counts when its object came from a key in `under` or has one in `beside`, if either is given; its object
  /// has none in `not_beside`; and its file holds one of `mentions`, if given.
  std::vector<std::string> under, beside, not_beside, mentions;
  /// The types that a handler's parameter may have.
  std::vector<std::string> types;
  std::string what = "untrusted text";
  /// Counts only under `--sources process`.
  bool process = false;
  bool built_in = false;

  bool gives_reply() const { return what == "reply text"; }
  bool gives_arguments() const { return what.ends_with("tool arguments"); }
};

struct Sink {
  std::vector<Signature> functions;
  std::vector<int> positions;
  Rule rule = Rule::shell;
  /// Applies only when this argument is one of these numbers or names.
  std::optional<int> when_argument;
  std::vector<std::string> when_is;
  /// Built-in sinks do not apply to a namesake that the project defines.
  bool built_in = false;
};

/// A message of some protocol that makes its receiver run the text under one key.
struct MessageSink {
  /// Words of which the message holds one, such as a method's name.
  std::vector<std::string> words;
  std::string key;
  Rule rule = Rule::shell;
};

enum class MapperKind : std::uint8_t {
  maps,     ///< The value that it returns or fills in is safe.
  guards,   ///< The argument is safe where the call returned true.
  checks,   ///< The argument is safe once the call has returned.
  accepts,  ///< It carries out the operation safely itself.
};

struct Mapper {
  std::vector<Signature> functions;
  MapperKind kind = MapperKind::maps;
  std::vector<int> positions{returned};
  RuleSet rules = 0;
  std::string reason;
  std::string where;  ///< FILE:LINE
  bool built_in = false;
};

struct Model {
  std::vector<Signature> functions;
  std::vector<Effect> effects;
};

enum class FieldRole : std::uint8_t { first, second, child, sibling, content, clean };

/// How a public field of a library's struct relates to the struct.
struct FieldModel {
  std::vector<std::string> names;
  FieldRole role = FieldRole::clean;
};

/// Code that is modelled instead of analysed: all beneath `folders`, and `files` that hold `marker`.
struct Library {
  std::vector<std::string> folders, files;
  std::string marker;
  /// Globs, from the folder of such a file, of the library's other files.
  std::vector<std::string> with;
};

struct Waiver {
  std::string entry;
  Rule rule = Rule::shell;
  std::string argument;  ///< Empty for any.
  std::string reason;
  std::string expires;  ///< YYYY-MM-DD, or empty.
  std::string where;    ///< FILE:LINE
};

/// A reason for which a scan is incomplete.
enum class Gap : std::uint8_t { no_sources, partly_parsed, skipped };
inline constexpr std::array<std::string_view, 3> gap_names = {"no-sources", "partly-parsed", "skipped"};

struct AcceptedGap {
  Gap gap = Gap::no_sources;
  std::vector<std::string> files;  ///< Globs; empty for all.
  std::string reason;
};

/// What `weir-guard run` lets a server reach. Paths are as written: relative to the file, or beginning with `~/`.
struct GuardPolicy {
  std::vector<std::string> roots, write, read, hide, origins;
};

struct Policy {
  std::vector<Source> sources;
  std::vector<Sink> sinks;
  std::vector<MessageSink> message_sinks;
  std::vector<Mapper> mappers;
  std::vector<Model> models;
  std::vector<FieldModel> fields;
  std::vector<Program> programs;
  std::vector<Library> libraries;
  /// Globs beneath the system's include folders, searched for a header that is not found otherwise.
  std::vector<std::string> header_folders;
  std::vector<Waiver> waivers;
  std::vector<AcceptedGap> accepted;
  /// Globs of files to leave out, and of files to analyse although they look like a library's.
  std::vector<std::string> exclude, include;
  GuardPolicy guard;
};

class YamlValue;

/// Adds one document to the policy. Throws ConfigError.
void read_pack(const YamlValue& document, bool built_in, Policy& policy);

Policy builtin_policy();
/// The names and texts of the built-in packs, apart from the program table.
std::span<const std::pair<std::string_view, std::string_view>> builtin_packs();

/// The nearest weir.yaml in `start` or above it.
std::optional<std::filesystem::path> find_config(const std::filesystem::path& start);

}  // namespace weir::rules
