// A waiver excuses one tool from one rule. It stands in weir.yaml, or in a comment at the entry.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "analyzer/findings/finding.hpp"

namespace weir::findings {

struct Waiver {
  enum class State : std::uint8_t {
    used,
    stale,        ///< It matches no finding.
    expired,      ///< It excuses nothing any more.
    ambiguous,    ///< It fits more than one tool, so it excuses none.
    proposed,     ///< A comment that the base branch lacks, while policy is taken from there.
    unexplained,  ///< Its reason is a placeholder, so it excuses nothing.
  };

  /// A comment's entry is filled in when the comment is matched with a finding.
  rules::Waiver terms;
  ir::Position position;
  bool in_comment = false;

  State state = State::stale;
  /// How many findings it excuses.
  std::size_t findings = 0;
  /// What it fits: `TOOL in ENTRY`, or the entry alone.
  std::set<std::string> fits;
};

inline constexpr std::array<std::string_view, 6> waiver_state_names = {"used",      "stale",    "expired",
                                                                       "ambiguous", "proposed", "unexplained"};

/// Whether a reason only holds the place of one: it starts with TODO or the like, or has no words.
bool is_placeholder(std::string_view reason);

/// Each `weir: waive RULE [argument=NAME] [expires=DATE]: REASON` in the file's comments. Throws rules::ConfigError.
std::vector<Waiver> comment_waivers(ir::Name file, const SourceText& text);

/// Whether a comment, once it is known what it fits, may take effect. If empty, all may.
using CommentFilter = std::function<bool(const Waiver&)>;

/// Marks the findings that are excused, and sets each waiver's state. A waiver still holds on the day it expires.
void apply_waivers(std::vector<Waiver>& waivers, std::vector<Finding>& findings, const SourceText& text,
                   std::string_view today, const CommentFilter& trusted);

/// What is wrong with a waiver that is not used.
Warning warning_for(const Waiver& waiver);

}  // namespace weir::findings
