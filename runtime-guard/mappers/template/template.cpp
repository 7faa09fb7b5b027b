#include "weir/template.hpp"

#include <algorithm>

#include "runtime-guard/mappers/filling.hpp"
#include "runtime-guard/mappers/template/places.hpp"

namespace weir {
namespace {

constexpr std::size_t max_rendered_bytes = std::size_t{256} << 20U;

struct Block;
struct Hole {
  std::string before;
  std::size_t slot = 0;
  Place place = Place::unsafe;
  /// Set for a section.
  std::shared_ptr<const Block> body;
};

struct Block {
  std::vector<Hole> holes;
  std::string rest;
};

class Parser {
 public:
  Parser(Template::Format format, std::string_view text, const std::vector<Slot>& declared)
      : format_(format), text_(text), declared_(declared) {}

  Block parse(std::vector<Slot>& slots, const std::string& section, int depth) {
    if (depth > 16) refuse_declaration(section, "declaration", "sections nest more than 16 deep");
    Block block;
    for (char sign = 0; take_tag(block.rest, sign);) {
      const std::string name = name_;
      if (sign == '/') {
        if (name != section) refuse_declaration(name, "declaration", "closes a section that is not open");
        return block;
      }
      Hole hole{std::exchange(block.rest, {})};
      if (sign == '#') {
        parse_section(hole, slots, name, depth);
      } else {
        hole.slot = slot_for_hole(slots, name, declared_);
        hole.place = place_of(format_, seen_, text_);
        if (hole.place == Place::unsafe) refuse_place(name);
        if (slots[hole.slot].max_items > 0 && hole.place != Place::json_value) {
          refuse_declaration(name, "declaration", "is a list, which only a JSON value can hold; use a section");
        }
        seen_ += hole_mark;
      }
      block.holes.push_back(std::move(hole));
    }
    if (!section.empty()) refuse_declaration(section, "declaration", "opens a section that is never closed");
    return block;
  }

 private:
  /// Moves the text up to the next tag into `constant`. Braces that form no tag are text.
  bool take_tag(std::string& constant, char& sign) {
    std::size_t open = text_.find("{{");
    std::size_t close = 0;
    for (; open != text_.npos && (close = text_.find("}}", open)) != text_.npos; open = text_.find("{{", open + 1)) {
      std::string_view name = text_.substr(open + 2, close - open - 2);
      while (name.starts_with(' ')) name.remove_prefix(1);
      while (name.ends_with(' ')) name.remove_suffix(1);
      sign = name.starts_with('#') || name.starts_with('/') ? name[0] : '\0';
      name_ = name.substr(sign != '\0' ? 1 : 0);
      if (is_identifier(name_)) break;
    }
    const bool found = open != text_.npos && close != text_.npos;
    constant = text_.substr(0, found ? open : text_.npos);
    seen_ += constant;
    text_.remove_prefix(found ? close + 2 : text_.size());
    return found;
  }

  /// A section starts and ends at the top level, so that any number of repeats leaves later holes in their places.
  void parse_section(Hole& hole, std::vector<Slot>& slots, const std::string& name, int depth) {
    const auto at_top_level = [&] {
      if (format_ == Template::html)
        return place_in_html(seen_ + "<p title='", "") == Place::html_attribute &&
               place_in_html(seen_, "") == Place::html_text;
      if (format_ == Template::json) return place_of(format_, seen_ + ",", "") == Place::json_value;
      return format_ == Template::plain ||
             ((seen_.empty() || seen_.ends_with('\n')) && place_of(format_, seen_, "") == Place::csv_cell);
    };
    if (!at_top_level()) refuse_place(name);
    if (std::ranges::count(slots, name, &Slot::name) > 0) refuse_declaration(name, "declaration", "is used twice");
    Slot section{.name = name, .type = Slot::Type::records, .max_items = 1'000'000};
    hole.body = std::make_shared<Block>(parse(section.members, name, depth + 1));
    if (!at_top_level()) refuse_place(name);
    hole.slot = add_slot(slots, section);
    hole.place = format_ == Template::json ? Place::json_value : Place::plain;
  }

  [[noreturn]] void refuse_place(const std::string& name) const {
    static constexpr const char* safe_places[] = {"element text, or a quoted attribute that holds no script or style",
                                                  "a whole value, or part of a string", "a whole cell, without quotes",
                                                  ""};
    refuse_declaration(name, "unsafe-place",
                       "on line " + std::to_string(1 + std::ranges::count(seen_, '\n')) +
                           " is where escaping cannot make it safe; a hole must be " + safe_places[format_] +
                           ", and a section must hold whole elements, values or lines");
  }

  Template::Format format_;
  std::string_view text_;
  const std::vector<Slot>& declared_;
  std::string seen_;
  std::string name_;
};

Result<void> write_block(std::string& out, const Block& block, const std::vector<Slot>& slots,
                         const std::vector<Untrusted>& values) {
  for (const Hole& hole : block.holes) {
    out += hole.before;
    const Slot& slot = slots[hole.slot];
    const Untrusted& value = values[hole.slot];
    if (out.size() > max_rendered_bytes) return Refusal{slot.name, "too-large", "makes the result longer than 256 MiB"};
    if (!hole.body) {
      if (Result<void> written = write_escaped(out, hole.place, slot, value); !written) return written;
      continue;
    }
    for (const Untrusted& record : value.items()) {
      if (hole.place == Place::json_value && &record != value.items().data()) out += ',';
      if (Result<void> written = write_block(out, *hole.body, slot.members, record.items()); !written) return written;
    }
  }
  out += block.rest;
  return {};
}

}  // namespace

struct Template::State {
  std::vector<Slot> slots;
  Block top;
};

Template::Template(Format format, std::string_view text, const std::vector<Slot>& slots) {
  auto state = std::make_shared<State>();
  state->top = Parser(format, text, slots).parse(state->slots, "", 0);
  require_all_used(state->slots, slots);
  state_ = std::move(state);
}

const std::vector<Slot>& Template::slots() const { return state_->slots; }

Result<std::string> Template::render(Values values) const {
  const Result<std::vector<Untrusted>> filled = fill_slots(slots(), std::move(values));
  if (!filled) return filled.refusal();
  std::string out;
  if (const Result<void> written = write_block(out, state_->top, slots(), *filled); !written) return written.refusal();
  return out;
}

}  // namespace weir
