// Fills the placeholders of format strings, so that a hole keeps the constant text around it.
#pragma once

#include "analyzer/flow/text.hpp"

namespace weir::flow {

struct FormatArguments {
  /// The text of an argument. `as_character` asks for the character that a number holds.
  llvm::function_ref<Text(std::size_t index, bool as_character)> at;
  /// All of them, for a format that is not constant.
  Text all;
};

Text format_printf(const Text& format, const FormatArguments& arguments);
/// `{}` and `{0}`, as in fmt; `$0`, as in Abseil.
Text format_braces(const Text& format, const FormatArguments& arguments);
/// Fills the lowest `%N`, as in Qt.
Text fill_numbered(const Text& format, const Text& argument);
Text replace_all(const Text& text, const Text& needle, const Text& replacement);

}  // namespace weir::flow
