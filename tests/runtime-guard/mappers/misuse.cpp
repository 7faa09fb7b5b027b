// Each misuse must be ill-formed, and its twin with the right type well-formed, so that none passes by a typo.
#include <filesystem>
#include <ostream>

#include "weir/address.hpp"
#include "weir/command.hpp"
#include "weir/json.hpp"
#include "weir/pattern.hpp"
#include "weir/sql.hpp"
#include "weir/template.hpp"
#include "weir/url.hpp"

namespace weir {
namespace {

template <class Right, class Wrong = Untrusted, class Use>
constexpr bool only_for(Use) {
  return std::is_invocable_v<Use, const Right&> && !std::is_invocable_v<Use, const Wrong&>;
}

#define USE(...) [](const auto& x) -> decltype(void(__VA_ARGS__)) {}

constexpr bool joins = only_for<std::string>(USE("ls " + x));
constexpr bool appends = only_for<std::string>(USE(std::string().append(x)));
constexpr bool streams = only_for<std::string>(USE(std::declval<std::ostream&>() << x));
constexpr bool gives_pointer = only_for<std::string>(USE(x.c_str()));
constexpr bool iterates = only_for<std::string>(USE(std::begin(x)));
constexpr bool casts = only_for<std::string>(USE(static_cast<std::string_view>(x)));
constexpr bool becomes_path = only_for<std::string>(USE(std::filesystem::path(x)));
constexpr bool becomes_json = only_for<std::string>(USE(nlohmann::json(x)));
static_assert(joins && appends && streams && gives_pointer && iterates && casts && becomes_path && becomes_json);

constexpr bool declares_shape = only_for<std::string>(USE(Shape::value_type(x)));
constexpr bool declares_root = only_for<std::string>(USE(Root(x)));
constexpr bool declares_sql = only_for<std::string>(USE(Sql(std::declval<Database>(), x)));
constexpr bool declares_template = only_for<std::string>(USE(Template(Template::html, x)));
constexpr bool declares_url = only_for<std::string>(USE(Url(x)));
constexpr bool declares_pattern = only_for<std::string>(USE(Pattern(x)));
static_assert(declares_shape && declares_root && declares_sql && declares_template && declares_url && declares_pattern);

constexpr bool takes_command_string = only_for<Shape, std::string>(USE(Command(x)));
constexpr bool skips_refusal = only_for<std::string, Result<std::string>>(USE(std::string(x)));
constexpr bool fakes_sandbox = only_for<Isolation, std::function<Result<Output>(const Invocation&)>>(USE(Isolation(x)));
static_assert(takes_command_string && skips_refusal && fakes_sandbox);

}  // namespace
}  // namespace weir
