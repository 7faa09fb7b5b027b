#include "analyzer/flow/formats.hpp"

#include <llvm/ADT/StringExtras.h>

namespace weir::flow {
namespace {

/// Rewrites each constant piece of the text. A spelling that is not all constant may hide more placeholders, so it
/// gains `extra`.
Text rewrite_constants(const Text& text, const Text& extra, llvm::function_ref<void()> begin,
                       llvm::function_ref<Text(llvm::StringRef)> rewrite) {
  Text result;
  for (const Spelling& spelling : text.empty() ? unknown_text() : text) {
    Text rewritten(1);
    bool is_constant = true;
    begin();
    for (const Piece& piece : spelling) {
      is_constant &= piece.kind == Piece::constant;
      rewritten = concatenate(rewritten, piece.kind == Piece::constant ? rewrite(piece.text()) : Text{{piece}});
    }
    join_into(result, is_constant ? rewritten : concatenate(rewritten, extra));
  }
  return result;
}

/// Calls `placeholder` with the rest of the format at each of `openers`; it consumes the placeholder.
Text scan(llvm::StringRef format, llvm::StringRef openers, llvm::function_ref<Text(llvm::StringRef&)> placeholder) {
  Text result(1);
  while (!format.empty()) {
    const llvm::StringRef plain = format.substr(0, format.find_first_of(openers));
    result = concatenate(result, constant_text(plain));
    format = format.drop_front(plain.size());
    if (format.size() > 1 && format[0] == format[1]) {
      result = concatenate(result, constant_text(format.take_front()));
      format = format.drop_front(2);
    } else if (!format.empty()) {
      const Text filled = placeholder(format);
      result = concatenate(result, filled.empty() ? unknown_text() : filled);
    }
  }
  return result;
}

Text split_and_join(llvm::StringRef text, llvm::StringRef needle, const Text& replacement) {
  Text result(1);
  for (std::size_t found = 0; (found = text.find(needle)) != llvm::StringRef::npos;
       text = text.substr(found + needle.size())) {
    result = concatenate(concatenate(result, constant_text(text.take_front(found))), replacement);
  }
  return concatenate(result, constant_text(text));
}

Text only_holes(const Text& text) { return has_hole(text) ? text : Text(); }

/// What comes before a template's first `{placeholder}`, which filling it in leaves as it is.
Text start_of_template(const Text& text) {
  std::optional<llvm::StringRef> start;
  for (const Spelling& spelling : text) {
    if (spelling.empty() || spelling[0].kind != Piece::constant) return Text(1);
    const llvm::StringRef first = spelling[0].text();
    if (!start && first.contains('{')) start = first.split('{').first;
    if (!start || !first.starts_with(*start)) return Text(1);
  }
  return constant_text(start.value_or(""));
}

}  // namespace

Text format_printf(const Text& format, const FormatArguments& arguments) {
  std::size_t next = 0;
  const auto placeholder = [&](llvm::StringRef& rest) {
    const llvm::StringRef spec = rest.slice(1, rest.find_first_not_of("0123456789$#-+ '.*hlLjtz", 1));
    const char conversion = rest.size() > spec.size() + 1 ? rest[spec.size() + 1] : ' ';
    rest = rest.substr(spec.size() + 2);
    std::size_t position = 0;
    next += spec.count('*');
    const bool numbered = spec.contains('$') && !spec.split('$').first.getAsInteger(10, position) && position > 0;
    const std::size_t index = numbered ? position - 1 : next++;
    if (llvm::StringRef("diouxXeEfFgGaApn").contains(conversion)) return unknown_text();
    return arguments.at(index, conversion == 'c');
  };
  return rewrite_constants(
      format, only_holes(arguments.all), [&] { next = 0; },
      [&](llvm::StringRef text) { return scan(text, "%", placeholder); });
}

Text format_braces(const Text& format, const FormatArguments& arguments) {
  std::size_t next = 0;
  const auto placeholder = [&](llvm::StringRef& rest) {
    const char opener = rest.front();
    rest = rest.drop_front();
    if (opener == '}') return constant_text("}");
    if (opener == '$') {
      if (rest.empty() || !llvm::isDigit(rest.front())) return constant_text("$");
      const char digit = rest.front();
      rest = rest.drop_front();
      return concatenate(constant_text(""), arguments.at(digit - '0', false));
    }
    const auto [inside, after] = rest.split('}');
    rest = after;
    const auto [name, spec] = inside.split(':');
    std::size_t index = 0;
    if (name.empty()) return arguments.at(next++, spec.ends_with("c"));
    return name.getAsInteger(10, index) ? arguments.all : arguments.at(index, spec.ends_with("c"));
  };
  const auto rewrite = [&](llvm::StringRef text) { return scan(text, text.contains('{') ? "{}" : "$", placeholder); };
  return rewrite_constants(format, only_holes(arguments.all), [&] { next = 0; }, rewrite);
}

Text fill_numbered(const Text& format, const Text& argument) {
  for (char digit = '1'; digit <= '9'; ++digit) {
    const std::string marker = {'%', digit};
    if (!has_piece(format,
                   [&](const Piece& piece) { return piece.kind == Piece::constant && piece.text().contains(marker); }))
      continue;
    return rewrite_constants(
        format, {}, [] {}, [&](llvm::StringRef text) { return split_and_join(text, marker, argument); });
  }
  return concatenate(format, argument);
}

Text replace_all(const Text& text, const Text& needle, const Text& replacement) {
  const std::optional<ir::Name> constant = only_constant(needle);
  if (!constant || constant == ir::Name())
    return concatenate(start_of_template(text), loosen(concatenate(text, replacement)));
  return rewrite_constants(
      text, only_holes(replacement), [] {},
      [&](llvm::StringRef each) { return split_and_join(each, ir::text_of(*constant), replacement); });
}

}  // namespace weir::flow
