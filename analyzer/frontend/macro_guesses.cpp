#include "analyzer/frontend/macro_guesses.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <optional>

namespace weir::frontend {

using namespace clang;

namespace {

using Words = llvm::ArrayRef<Word>;

bool is_specifier(const Word& word) {
  return word.is(tok::kw_const, tok::kw_volatile, tok::kw_static, tok::kw_inline, tok::kw_virtual, tok::kw_extern,
                 tok::kw_constexpr, tok::kw_explicit, tok::kw_friend, tok::kw_typedef, tok::kw_mutable,
                 tok::kw_register, tok::kw_thread_local, tok::kw_restrict, tok::kw_typename) ||
         word.text == "override" || word.text == "final";
}

/// Whether it starts a declaration or a statement, and so cannot go on with one that has named its type.
bool starts_afresh(const Word& word) {
  return is_type_keyword(word) || is_tag_keyword(word) ||
         word.is(tok::kw_public, tok::kw_protected, tok::kw_private, tok::kw_namespace, tok::kw_using, tok::kw_template,
                 tok::kw_typedef, tok::kw_static, tok::kw_extern, tok::kw_virtual, tok::kw_explicit, tok::kw_friend,
                 tok::kw_if, tok::kw_else, tok::kw_for, tok::kw_while, tok::kw_do, tok::kw_switch, tok::kw_case,
                 tok::kw_return, tok::kw_break, tok::kw_continue, tok::kw_goto);
}

bool follows_statement(const Word* word) {
  return word[-1].is(tok::semi, tok::l_brace, tok::r_brace, tok::colon, tok::kw_else) ||
         (word->starts_line && word[-1].is(tok::r_paren, tok::identifier, tok::unknown));
}

/// Upper case, or so after a prefix as in `Py_BEGIN_ALLOW_THREADS`.
bool looks_like_macro(llvm::StringRef name) {
  return is_upper_case(name) || (llvm::isUpper(name.front()) && is_upper_case(name.split('_').second));
}

bool looks_like_attribute(llvm::StringRef name) {
  const auto has = [&](const char* part) { return name.contains_insensitive(part); };
  return name.starts_with('_') || llvm::is_contained({"IN", "OUT", "INOUT", "OPTIONAL", "FAR", "PROGMEM"}, name) ||
         llvm::any_of(std::array{"api", "call", "attr", "export", "import", "extern", "inline", "unused", "decl",
                                 "public", "discard", "deprecated", "auto", "static", "const"},
                      has);
}

/// Whether it reads as `const Job& job`.
bool declares_variable(Words item) {
  if (item.size() < 2) return false;
  if (item.back().is(tok::r_square)) return item[0].is(tok::kw_auto) || item[1].is(tok::kw_auto);
  const Word& before = item.end()[-2];
  if (!item.back().is(tok::identifier) || item[0].text.empty()) return false;
  if (is_type_keyword(before) || before.is(tok::identifier) || is_specifier(item[0]) || is_type_keyword(item[0]))
    return true;
  // With a sign in it, it may as well be an expression.
  const auto has = [&](auto... kinds) {
    return llvm::any_of(item, [&](const Word& each) { return each.is(kinds...); });
  };
  const bool names_type = has(tok::coloncolon, tok::less) || item[0].text.ends_with("_t") ||
                          (llvm::isUpper(item[0].text[0]) && !is_upper_case(item[0].text));
  return names_type && !has(tok::period, tok::arrow, tok::l_paren) && !is_upper_case(item.back().text) &&
         (before.is(tok::star, tok::amp) || (before.is(tok::greater, tok::greatergreater) && has(tok::less)));
}

llvm::SmallVector<Words> arguments_of(const Word* name) {
  const Word* past = name[1].is(tok::l_paren) ? past_parentheses(name + 1) : nullptr;
  return past ? items_of({name + 2, past - 1}) : llvm::SmallVector<Words>();
}

/// `(a0, a1, ...)`
std::string parameter_list(std::size_t count) {
  std::string list = "(";
  for (std::size_t i = 0; i < count; ++i) list += "a" + std::to_string(i) + ", ";
  return list + "...) ";
}

class Guesser {
 public:
  Guesser(const OwnWords& own, bool is_cxx, NameTest is_free, Macros& macros)
      : own_(own), is_cxx_(is_cxx), is_free_(is_free), macros_(macros) {}

  void run() {
    for (const Word& word : own_.words) {
      if (word.in_code && word.is(tok::identifier) && is_upper_case(word.text)) in_code_.insert(word.text);
    }
    const Word* const end = &own_.words.back();
    for (const Word* word = own_.words.data(); word < end; ++word) {
      if (word->is(tok::identifier)) by_neighbours(word);
      word = past_macro_arguments(word);
    }
    for (const Word* word = own_.words.data(); word < end;) {
      const Word* past = read_row(word);
      word = past > word ? past : past_macro_arguments(word) + 1;
    }
    for (const Row& row : crowded_) thin_out(row);
  }

 private:
  /// Names side by side, of which a declaration has room for only so many.
  struct Row {
    /// Those that are one word.
    llvm::SmallVector<const Word*> plain;
    int surplus = 0;
  };

  bool is_guessed(const Word* word) const { return macros_.contains(word->text.str()); }
  bool may_be_macro(const Word* word) const { return word->is(tok::identifier) && is_free_(word->text); }

  void define(const Word* word, const std::string& text, bool calls_itself = false) {
    if (may_be_macro(word)) macros_.try_emplace(word->text.str(), text, calls_itself);
  }
  void define_as_nothing(const Word* word) { define(word, word[1].is(tok::l_paren) ? "(...)" : ""); }

  /// Outside functions a macro's arguments need not be code, as with `Q_PROPERTY(int size READ size)`.
  const Word* past_macro_arguments(const Word* word) const {
    const bool skips = !word->in_code && word[1].is(tok::l_paren) && (word->is(tok::unknown) || is_guessed(word));
    const Word* past = skips ? past_parentheses(word + 1) : nullptr;
    return past ? past - 1 : word;
  }

  void by_neighbours(const Word* word) {
    const bool after_string = tok::isStringLiteral(word[-1].kind) && !word[-2].is(tok::kw_extern, tok::kw_operator);
    if (after_string || (tok::isStringLiteral(word[1].kind) && looks_like_macro(word->text)))
      return define(word, word[1].is(tok::l_paren) ? "(...) \"\"" : " \"\"");
    if (word[-1].is(tok::period, tok::arrow)) return;
    if (word[1].is(tok::l_paren)) {
      if (const Word* next = past_parentheses(word + 1)) by_what_follows_call(word, next);
    } else if (is_tag_keyword(word[-1])) {
      if (is_upper_case(word->text) && word[1].is(tok::identifier) && own_.classes.contains(word[1].text))
        define(word, "");
    } else if (looks_like_macro(word->text) && follows_statement(word)) {
      const bool alone = word->starts_line && word[1].starts_line && word->text.contains('_');
      const bool ends_scope = !word->in_code && word[1].is(tok::r_brace, tok::semi);
      // Outside functions it may be a result type, on the line above the function's name.
      const bool needs_no_type = word[1].is(tok::identifier, tok::unknown) && !word[1].text.empty() &&
                                 (word->in_code || looks_like_macro(word[1].text));
      if (starts_afresh(word[1]) || (alone && (ends_scope || needs_no_type))) define(word, "");
    }
  }

  void by_what_follows_call(const Word* word, const Word* next) {
    const bool is_first = follows_statement(word) && !own_.classes.contains(word->text);
    if (is_first && word->in_code) return as_statement(word, next);
    if (word->in_code) return;
    const bool initialises_member = word[-1].is(tok::colon) && word[-2].is(tok::r_paren, tok::kw_noexcept);
    if (is_first && looks_like_macro(word->text) && !initialises_member) return as_declaration(word, next);
    if (is_specifier(word[-1]) && is_upper_case(word->text) && (next->is(tok::identifier) || starts_afresh(*next)))
      return as_declaration(word, next);
    // After a function's parameters.
    while (is_specifier(*next) || next->is(tok::kw_noexcept)) ++next;
    if (!next->is(tok::identifier) || (next->starts_line && next[1].is(tok::identifier, tok::star, tok::amp))) return;
    if (is_upper_case(next->text) || next->text.starts_with("__")) define_as_nothing(next);
  }

  /// As in `g_autoptr(GError) error = NULL;`.
  static bool is_type_of(const Word* next) {
    const Word* name = next + next->is(tok::star);
    return !next->starts_line && name->is(tok::identifier) && name[1].is(tok::equal, tok::semi, tok::l_paren);
  }
  std::string any_type() const { return is_cxx_ ? "(...) untyped" : "(...) struct untyped *"; }

  void as_declaration(const Word* word, const Word* next) {
    if (next->is(tok::l_brace)) {
      define(word, "(...) static void WEIR_JOIN(" + word->text.str() + "_, __LINE__)()");
    } else if (is_type_of(next)) {
      // It may also wrap the type, as in `API(char*) name(…)`.
      const bool is_function = next[1].is(tok::l_paren) && arguments_of(word).size() == 1;
      define(word, is_function ? "(...) __VA_ARGS__" : any_type());
    } else if (!next->is(tok::colon, tok::comma, tok::equal) && !in_code_.contains(word->text)) {
      define(word, "(...)");
    }
  }

  void as_statement(const Word* word, const Word* next) {
    const std::string name = word->text.str();
    const llvm::SmallVector<Words> arguments = arguments_of(word);
    const bool declares = arguments.size() > 1 && declares_variable(arguments[0]);
    const bool goes_on = next->is(tok::identifier, tok::unknown, tok::r_brace) || starts_afresh(*next);
    if (next->is(tok::l_brace) || (goes_on && word->text.contains_insensitive("each"))) {
      if (declares && is_cxx_) return define(word, "(item, ...) for (item : (__VA_ARGS__))");
      return define(word, as_loop(word, arguments), true);
    }
    if (declares && looks_like_macro(name) && next->is(tok::semi)) return define(word, "(a0, a1, ...) a0 = a1");
    if (next->is(tok::identifier) && is_type_of(next) && !next[1].is(tok::l_paren)) return define(word, any_type());
    // A statement that brings its own semicolon. The last item of a list has none either.
    if (goes_on && next->starts_line && looks_like_macro(name) && !next->is(tok::r_brace))
      define(word, "(...) " + name + "(__VA_ARGS__);", true);
  }

  /// Each argument that is a variable with no value yet is taken to get the items.
  std::string as_loop(const Word* word, llvm::ArrayRef<Words> arguments) const {
    std::string call = word->text.str() + "(", steps;
    for (std::size_t i = 0; i < arguments.size(); ++i) call += (i ? ", a" : "a") + std::to_string(i);
    call += ")";
    for (const auto& [index, argument] : llvm::enumerate(arguments)) {
      if (argument.size() == 1 && has_no_value(argument.data()))
        steps += "a" + std::to_string(index) + " = " + call + ", ";
    }
    return parameter_list(arguments.size()) + "while (" + steps + call + ")";
  }

  bool has_no_value(const Word* use) const {
    constexpr std::ptrdiff_t max_distance = 2000;
    for (const Word* word = use - 1; word > own_.words.data() && use - word < max_distance; --word) {
      if (!word->is(tok::identifier) || word->text != use->text) continue;
      const bool is_null = word[1].is(tok::equal) && (word[2].text == "NULL" || word[2].is(tok::kw_nullptr));
      return word[-1].is(tok::star, tok::identifier) && (is_null || word[1].is(tok::semi, tok::comma));
    }
    return false;
  }

  /// Past `a::b<…>::c`, or null if no name starts here.
  static const Word* past_name(const Word* word) {
    for (word += word->is(tok::coloncolon);; ++word) {
      word += word->is(tok::tilde);
      if (!word->is(tok::identifier, tok::kw_operator)) return nullptr;
      if ((word++)->is(tok::kw_operator)) return word;
      if (const Word* past = word->is(tok::less) ? past_template_arguments(word) : nullptr) word = past;
      if (!word->is(tok::coloncolon)) return word;
    }
  }

  /// Reads the names that stand side by side from here on, and returns what follows them.
  const Word* read_row(const Word* const first) {
    Row row;
    int names = 0;
    bool has_keyword = false, has_macro = false;
    const Word* word = first;
    while (true) {
      if (is_specifier(*word) || is_type_keyword(*word)) {
        has_keyword |= is_type_keyword(*word++);
      } else if (is_tag_keyword(*word) && word[1].is(tok::identifier) && !is_guessed(word + 1)) {
        has_keyword = true;
        word = past_name(word + 1) ? past_name(word + 1) : word + 2;
      } else if (!word->text.empty() && (word->is(tok::unknown) || is_guessed(word)) && !word[1].is(tok::l_paren)) {
        has_macro = true;
        ++word;
      } else if (const Word* past = is_guessed(word) ? nullptr : past_name(word)) {
        ++names;
        if (past == word + 1 && word->is(tok::identifier)) row.plain.push_back(word);
        word = past;
        if (word[-1].is(tok::kw_operator)) return word;
      } else {
        break;
      }
    }
    if (word == first) return word;
    // A type and a name; but a `*` parts them, and a constructor has no type.
    const bool is_parted = first[-1].is(tok::star, tok::amp, tok::ampamp) || word->is(tok::star, tok::amp, tok::ampamp);
    const bool constructs =
        !first->in_code && !has_keyword && word->is(tok::l_paren) && own_.classes.contains(word[-1].text);
    row.surplus = names + has_keyword - (is_parted || constructs ? 1 : 2);
    if (row.surplus > 0) {
      crowded_.push_back(std::move(row));
    } else if (!has_macro) {
      for (const Word* name : row.plain) needed_.insert(name->text);
    }
    return word;
  }

  void thin_out(Row row) {
    row.surplus -= llvm::count_if(row.plain, [&](const Word* name) { return is_guessed(name); });
    const auto likeness = [&](const Word* name) {
      const bool is_upper = is_upper_case(name->text), is_attribute = looks_like_attribute(name->text);
      const bool is_spare = !needed_.contains(name->text);
      const bool has_look = is_upper || (is_spare && is_attribute && name->text.contains('_'));
      return has_look && !is_guessed(name) && may_be_macro(name) ? 1 + (4 * is_spare) + (2 * is_attribute) + is_upper
                                                                 : 0;
    };
    for (; row.surplus > 0 && !row.plain.empty(); --row.surplus) {
      const Word* best = *std::ranges::max_element(row.plain, {}, likeness);
      if (likeness(best) > 0) define_as_nothing(best);
    }
  }

  const OwnWords& own_;
  bool is_cxx_;
  NameTest is_free_;
  Macros& macros_;
  /// As nothing, these would lose what their arguments do.
  llvm::DenseSet<llvm::StringRef> in_code_;
  std::vector<Row> crowded_;
  /// The names that some declaration or expression could not do without.
  llvm::DenseSet<llvm::StringRef> needed_;
};

}  // namespace

void guess_macros(const OwnWords& own, bool is_cxx, NameTest is_free, Macros& macros) {
  Guesser(own, is_cxx, is_free, macros).run();
  // Qt's own keywords come with this macro.
  if (!macros.contains("Q_OBJECT")) return;
  for (const char* name : {"signals", "Q_SIGNALS"}) macros[name] = {" public"};
  for (const char* name : {"slots", "Q_SLOTS", "emit", "Q_EMIT"}) macros[name] = {};
}

void guess_macros_of_types(const OwnWords& own, NameTest is_free, NameTest is_type, Macros& macros) {
  const auto names_type = [&](Words item) {
    while (!item.empty() && item.back().is(tok::star)) item = item.drop_back();
    if (item.size() == 2 && is_tag_keyword(item[0])) return true;
    if (item.size() == 1 && item[0].is(tok::identifier)) return is_type(item[0].text);
    return !item.empty() && llvm::all_of(item, is_type_keyword) && !item[0].is(tok::kw_void);
  };
  for (const Word& word : own.words) {
    const Word* name = &word;
    if (!word.in_code || !word.is(tok::identifier) || !name[1].is(tok::l_paren) ||
        !name[-1].is(tok::equal, tok::kw_return, tok::r_paren, tok::l_paren, tok::comma, tok::semi, tok::l_brace))
      continue;
    const llvm::SmallVector<Words> arguments = arguments_of(name);
    if (llvm::none_of(arguments, names_type) || !is_free(word.text)) continue;
    std::string call = word.text.str() + "(";
    for (const auto& [index, argument] : llvm::enumerate(arguments)) {
      const std::string parameter = "a" + std::to_string(index);
      call += (index ? ", " : "") + (names_type(argument) ? "sizeof(" + parameter + ")" : parameter);
    }
    macros.try_emplace(word.text.str(), parameter_list(arguments.size()) + call + " __VA_OPT__(,) __VA_ARGS__)", true);
  }
}

void guess_platform_macros(const OwnWords& own, NameTest is_free, Macros& macros) {
  for (const llvm::StringRef name : own.tested.keys()) {
    llvm::SmallVector<llvm::StringRef> parts;
    name.split(parts, '_', -1, /*KeepEmpty=*/false);
    // An option may choose a simulator that runs on Linux, in place of the real code.
    const auto is_option = [](llvm::StringRef part) { return llvm::is_contained({"NO", "NOT", "CONFIG", "AF"}, part); };
    if (parts.size() > 1 && !name.starts_with('_') && llvm::is_contained({"UNIX", "LINUX", "POSIX"}, parts.back()) &&
        llvm::none_of(parts, is_option) && !own.defined.contains(name) && is_free(name)) {
      macros.try_emplace(name.str(), " 1");
    }
  }
}

}  // namespace weir::frontend
