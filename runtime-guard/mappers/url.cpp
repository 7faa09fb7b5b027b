#include "weir/url.hpp"

#include <optional>

#include "runtime-guard/mappers/fetch.hpp"
#include "runtime-guard/mappers/filling.hpp"
#include "runtime-guard/mappers/url_encoding.hpp"

namespace weir {
namespace {

struct Hole {
  std::string before;
  std::size_t slot = 0;
  bool in_path = false;
  /// "key=", when the hole is that query parameter's whole value. It then goes with an absent value, and repeats.
  std::string key;
};

Result<void> add_value(std::string& url, const Hole& hole, const Slot& slot, const Untrusted& value) {
  if (hole.in_path) {
    const Result<std::string> encoded = encoded_for_path(spelled(value), slot.type == Slot::Type::path);
    if (!encoded) return Refusal{slot.name, encoded.refusal().rule, encoded.refusal().reason};
    url += *encoded;
  } else if (hole.key.empty()) {
    url += percent_encoded(spelled(value));
  } else if (value.kind() != Untrusted::Kind::null) {
    for (const Untrusted& item : slot.max_items > 0 ? value.items() : std::vector<Untrusted>(1, value)) {
      url += (url.ends_with('?') || url.ends_with('&') ? "" : "&") + hole.key + percent_encoded(spelled(item));
    }
  }
  return {};
}

}  // namespace

struct Url::State {
  UrlOptions options;
  NetworkPolicy policy{options.origins, options.addresses};
  bool takes_whole_url = false;
  std::vector<Slot> slots;
  std::vector<Hole> holes;
  std::string rest;
};

Url::Url(std::string_view text, const std::vector<Slot>& slots, UrlOptions options) {
  const std::string_view origin = text.substr(0, text.find_first_of("/?#", text.find("://") + 3));
  if (origin.find_first_of("{*") != std::string_view::npos) {
    refuse_declaration("", "unsafe-place", "a URL's scheme, host and port are constant; see Url::within");
  }
  options.origins.emplace_back(origin);
  auto state = std::make_shared<State>(State{std::move(options)});
  std::size_t done = 0;
  for (std::size_t open = 0; (open = text.find('{', done)) != std::string_view::npos;) {
    const std::size_t close = text.find('}', open);
    const std::string_view name = text.substr(open + 1, close - open - 1);
    if (close == text.npos || !is_identifier(name)) refuse_declaration("", "declaration", "a hole is written {name}");
    Hole hole{std::string(text.substr(done, open - done)), slot_for_hole(state->slots, name, slots),
              text.find_first_of("?#") > open};
    done = close + 1;
    const std::size_t start = hole.before.find_last_of("?&");
    const bool ends_parameter = done == text.size() || text[done] == '&' || text[done] == '#';
    if (!hole.in_path && text.find('#') > open && start != text.npos && hole.before.ends_with('=') && ends_parameter) {
      hole.key = hole.before.substr(start + 1);
      hole.before.resize(hole.before[start] == '?' ? start + 1 : start);
    }
    if (hole.key.empty() && state->slots[hole.slot].max_items > 0) {
      refuse_declaration(std::string(name), "declaration", "is a list, so it must be a query parameter's whole value");
    }
    if (hole.before.substr(hole.before.size() - std::min<std::size_t>(2, hole.before.size())).find('%') != text.npos) {
      refuse_declaration(std::string(name), "unsafe-place", "would complete a percent escape");
    }
    state->holes.push_back(std::move(hole));
  }
  state->rest = text.substr(done);
  require_all_used(state->slots, slots);
  state_ = std::move(state);
}

Url Url::within(const std::vector<std::string>& origins, UrlOptions options) {
  options.origins.insert(options.origins.end(), origins.begin(), origins.end());
  return Url(std::make_shared<State>(
      State{.options = std::move(options), .takes_whole_url = true, .slots = {slot::text("url").at_most(65536)}}));
}

const std::vector<Slot>& Url::slots() const { return state_->slots; }

Result<std::string> Url::fill(Values values) const {
  const Result<std::vector<Untrusted>> filled = fill_slots(slots(), std::move(values));
  if (!filled) return filled.refusal();
  std::string url = state_->takes_whole_url ? spelled(filled->front()) : "";
  for (const Hole& hole : state_->holes) {
    url += hole.before;
    const Result<void> added = add_value(url, hole, slots()[hole.slot], (*filled)[hole.slot]);
    if (!added) return added.refusal();
  }
  Result<std::string> checked = checked_url(url + state_->rest, state_->policy);
  if (checked || !state_->takes_whole_url) return checked;
  return Refusal{"url", checked.refusal().rule, checked.refusal().reason};
}

Result<Response> Url::fetch(Values values) const {
  const Result<std::string> url = fill(std::move(values));
  if (!url) return url.refusal();
  return fetch_url(*url, state_->policy, state_->options);
}

}  // namespace weir
