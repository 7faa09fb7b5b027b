// Every sink of libc, SQLite, libpq and libcurl that the checker knows is interposed, or the manual says why not.
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <set>

#include "rules/policy.hpp"
#include "rules/yaml_reader.hpp"
#include "tests/support/scratch_dir.hpp"

namespace weir::rules {
namespace {

std::set<std::string> known_sinks() {
  Policy policy;
  for (const auto& [name, text] : builtin_packs()) {
    if (name == "libc.yaml" || name == "databases.yaml" || name == "network.yaml") {
      read_pack(YamlValue::parse(text, std::string(name)), true, policy);
    }
  }
  std::set<std::string> names;
  for (const Sink& sink : policy.sinks) {
    for (const Signature& function : sink.functions) names.insert(function.name);
  }
  for (const Model& model : policy.models) {
    const auto is_sink = [](const Effect& one) {
      return one.uses(Verb::sink) || one.uses(Verb::spawn) || one.uses(Verb::runs);
    };
    for (const Signature& function : model.functions) {
      if (std::ranges::any_of(model.effects, is_sink)) names.insert(function.name);
    }
  }
  return names;
}

std::set<std::string> excused_names() {
  const std::string page = test::read_file(WEIR_PAGE);
  std::istringstream section(page.substr(page.find("### Sinks without a check of their own")));
  std::set<std::string> names;
  for (std::string line; std::getline(section, line) && !line.starts_with("## ");) {
    const std::size_t reason = line.find(" | ");
    if (!line.starts_with("| `") || line.size() < reason + 20) continue;
    std::istringstream cell(line.substr(2, reason - 2));
    for (std::string name; cell >> name;) names.insert(name.substr(1, name.rfind('`') - 1));
  }
  return names;
}

/// The file that defines the function for `library`.
std::string definer(void* library, const std::string& name) {
  Dl_info object{};
  return dladdr(dlsym(library, name.c_str()), &object) != 0 ? object.dli_fname : "";
}

TEST(Coverage, EachSinkHasACheckOrAReason) {
  void* interposer = dlopen(WEIR_INTERPOSER, RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(interposer, nullptr) << dlerror();
  const std::set<std::string> excused = excused_names();
  std::size_t checked = 0;
  for (const std::string& qualified : known_sinks()) {
    if (qualified.rfind("::") != 0) continue;
    const std::string name = qualified.substr(2);
    const std::string file = definer(interposer, name);
    // The packs also cover other libraries and other systems.
    const bool is_ours =
        !file.empty() || name.starts_with("sqlite3_") || name.starts_with("PQ") || name.starts_with("curl_");
    if (is_ours) {
      EXPECT_NE(file == WEIR_INTERPOSER, excused.contains(name)) << name << " needs exactly one of the two";
    }
    checked += file == WEIR_INTERPOSER ? 1 : 0;
  }
  EXPECT_GT(checked, 80);
}

}  // namespace
}  // namespace weir::rules
