// The sentences that all formats share.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <string_view>
#include <vector>

#include "analyzer/findings/outcome.hpp"

namespace weir::report {

/// One line of valid UTF-8. Controls, invisible formatting and stray bytes are spelled out, as `<U+001B>` and `<FF>`,
/// so that they can neither steer a terminal nor reorder what a reviewer sees.
std::string printable(std::string_view text);

inline bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

/// "1 file", "2 files"
std::string counted(std::size_t count, std::string_view noun);
/// "3 waived, 1 mapped", of the counts that are not zero.
std::string counts(std::initializer_list<std::pair<std::size_t, const char*>> parts);
/// The end of the text, after a `…` if it was cut. No character is split.
std::string last_bytes(std::string_view text, std::size_t most);

/// The tool's name, or else the entry's.
const std::string& tool_of(const flow::Flow& flow);
/// The function that the sink calls. A constructor goes by its class's name.
std::string callee_of(const flow::Flow& flow);
/// "argument 'pattern' of tool 'grep' reaches popen as part of a shell command"
std::string headline(const flow::Flow& flow);
/// `FILE:LINE`, relative to the repository.
std::string place_of(const ir::Position& position, const findings::Outcome& outcome);
/// "injection" or "capability"
std::string_view kind_of(const flow::Flow& flow);
/// "high", or "low" for a guessed entry.
std::string_view confidence_of(const flow::Flow& flow);
/// `grep -r '‹pattern›' .`; empty when no constant text is known.
std::string hole_of(const flow::Flow& flow);
/// What else the reader should know: that quotes or a check do not help, or that the entry is a guess.
std::vector<std::string> notes_on(const flow::Flow& flow);
/// The indices of the few steps that tell most.
std::set<std::size_t> short_trace(const std::vector<flow::TraceStep>& trace);
std::string describe(const flow::TraceStep& step, const flow::Flow& flow);

/// The headline, the hole, the notes and the fix, for formats that have one message a finding.
std::string message_of(const flow::Flow& flow);

std::string_view name_of(rules::Gap gap);
/// "partly parsed: missing zlib.h"
std::string describe(const findings::Gap& gap);
/// "added under 'exclude': tests/**"
std::string describe(const findings::PolicyChange& change);
llvm::ArrayRef<findings::PolicyChange> changes_of(const findings::Outcome& outcome);
/// "3 findings (1 waived, 2 in the baseline)"
std::string verdict_line(const findings::Outcome& outcome);
/// Files; then sources and calls; then languages, if some are not read.
std::vector<std::string> coverage_lines(const findings::Coverage& coverage);

/// A source line in three printable parts, cut to a readable length around the marked one.
struct Excerpt {
  std::string before, marked, after;
};
Excerpt excerpt_at(const ir::Position& position, const findings::SourceText& text);

/// Covers the built-in packs, the program table and the project's weir.yaml.
std::string rules_digest(const findings::Outcome& outcome);

}  // namespace weir::report
