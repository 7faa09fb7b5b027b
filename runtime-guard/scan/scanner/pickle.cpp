// Serialised objects. Pickles are walked by the opcodes that Python's pickletools lists; nothing is built.
#include "runtime-guard/scan/scanner/formats.hpp"

namespace weir::scan {
namespace {

using namespace std::string_view_literals;

struct PickleWalk {
  std::string_view data;
  std::size_t at = 0;
  std::string global;  ///< The first that was imported.
  bool has_mark = false;
  bool has_tuple = false;
  bool has_memo = false;
  bool calls = false;
  bool stopped = false;

  bool skip(std::uint64_t count) {
    if (count > data.size() - at) return false;
    at += count;
    return true;
  }

  bool skip_counted(std::size_t width) { return skip(width) && skip(little_endian(data, at - width, width)); }

  std::optional<std::string_view> line() {
    const std::size_t end = data.find('\n', at);
    if (end == npos) return std::nullopt;
    const std::string_view text = data.substr(at, end - at);
    at = end + 1;
    return text;
  }

  bool number_line() {
    const auto text = line();
    return text && !text->empty() && trimmed(*text).find_first_not_of("0123456789abcdefABCDEFxXoO+-._LinINty") == npos;
  }

  bool import() {
    const auto is_name = [](std::optional<std::string_view> text) {
      return text && !text->empty() &&
             std::all_of(text->begin(), text->end(), [](char c) { return is_alnum(c) || is_among(c, "_.-"); });
    };
    const auto module = line();
    const auto name = line();
    if (!is_name(module) || !is_name(name)) return false;
    if (global.empty()) global = std::string(*module) + "." + std::string(*name);
    return true;
  }

  /// False at the end of the pickle, or where Python would give up.
  bool step() {
    if (at == data.size()) return false;
    const char op = data[at++];
    has_mark = has_mark || op == '(';
    has_tuple = has_tuple || is_among(op, "t)\x85\x86\x87");
    has_memo = has_memo || is_among(op, "pqr\x94");
    if (op == 'c') return import();
    if (op == 'i') {
      calls = has_mark && import();
      return calls;
    }
    if (op == '\x93' && global.empty() && at > 4) global = "a class or function";
    if (!global.empty() && (op == 'o' ? has_mark : has_tuple && is_among(op, "R\x81\x92"))) calls = true;
    if (is_among(op, "(012NQRabde}l]ost)u\x81\x85\x86\x87\x88\x89\x8f\x90\x91\x92\x93\x94\x97\x98")) return true;
    if (is_among(op, "FILgp")) return number_line();
    if (op == 'S') return starts_with_any(data.substr(at), {"'", "\""}) && line();
    if (is_among(op, "PV")) return line().has_value();
    if (is_among(op, "Khq\x80\x82")) return skip(1);
    if (is_among(op, "M\x83")) return skip(2);
    if (is_among(op, "Jjr\x84")) return skip(4);
    if (is_among(op, "G\x95")) return skip(8);
    if (is_among(op, "UC\x8a\x8c")) return skip_counted(1);
    if (is_among(op, "TXB\x8b")) return skip_counted(4);
    if (is_among(op, "\x8d\x8e\x96")) return skip_counted(8);
    stopped = op == '.';
    return false;
  }
};

/// An array of Python objects is stored as a pickle. Its type's code is O.
bool is_object_array(std::string_view data) {
  if (!data.starts_with("\x93NUMPY")) return false;
  const std::size_t width = slice(data, 6, 1) == "\1" ? 2 : 4;
  const std::size_t size = little_endian(data, 8, width);
  const std::string_view header = slice(data, 8 + width, size);
  PickleWalk body{slice(data, 8 + width + size)};
  while (!body.calls && body.step()) {
  }
  return body.calls || contains_any(header, {"'|O", "'O'", "\"|O", "\"O\"", "'<O", "'object'"});
}

}  // namespace

bool inspect_pickle(const Item& item) {
  const std::string_view data = item.data;
  PickleWalk walk{data};
  // The stack starts empty, so these cannot come first.
  const bool can_start = !data.empty() && !is_among(data[0], "012QRabdeghijlopqrstu");
  while (can_start && !walk.calls && walk.step()) {
  }
  const bool versioned = data.size() > 2 && data[0] == '\x80' && data[1] >= 2 && data[1] <= 5;
  const bool whole = walk.stopped && (versioned || ((walk.has_memo || !walk.global.empty()) && walk.at == data.size() &&
                                                    contains_any(data, {"\n", "\0"sv})));

  std::string reason;
  if (walk.calls || (whole && !walk.global.empty())) {
    reason = "a Python pickle that imports " + walk.global;
  } else if (whole || item.is_named({"pkl", "pickle", "joblib", "dill"})) {
    reason = "a Python pickle, which can run code when it is loaded";
  } else if (is_object_array(data)) {
    reason = "a NumPy array of pickled objects";
  } else if (starts_with_any(data, {"PAR1", "ARROW1"}) && contains(data, "arrow.py_extension_type")) {
    reason = "a table with a pickled column type";
  } else if (data.starts_with("\xac\xed\0\5"sv)) {
    reason = "serialised Java objects";
  } else if (data.starts_with("\0\1\0\0\0\xff\xff\xff\xff"sv)) {
    reason = "serialised .NET objects";
  } else if (starts_with_any(data, {"RDX2\n", "RDX3\n", "X\n\0\0\0"sv})) {
    reason = "serialised R objects";
  }
  if (!reason.empty()) item.flag(Hazard::pickle, reason);
  return !reason.empty();
}

void inspect_serialised_text(const Item& item, std::string_view text) {
  if (item.is_named({"json"}) && contains(text, R"("__lambda__")")) {
    item.flag(Hazard::pickle, "a Keras layer holds Python bytecode");
  }
  if (!item.is_named({"yaml", "yml"}) && !starts_with_any(text, {"!!", "%YAML", "%TAG", "--- !"})) return;
  for (const std::string_view tag : {"!!python/object", "!!python/name", "!!python/module", "tag:yaml.org,2002:python",
                                     "!ruby/object", "!!java", "!!js/function", "!!perl/code"}) {
    if (contains(text, tag)) item.flag(Hazard::pickle, "the YAML tag " + excerpt(tag) + " builds objects or runs code");
  }
}

}  // namespace weir::scan
