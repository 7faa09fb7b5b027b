#include "analyzer/frontend/own_words.hpp"

#include <clang/Lex/Preprocessor.h>

#include "analyzer/frontend/describer.hpp"

namespace weir::frontend {

using namespace clang;

namespace {

constexpr std::size_t padding = 4;
/// Bounds each search for a closing bracket.
constexpr std::ptrdiff_t max_bracketed_words = 400;

/// Of `: first(…), second{…}`.
llvm::SmallVector<llvm::StringRef, 0> initialised_members(const Word* colon) {
  llvm::SmallVector<llvm::StringRef, 0> names;
  int depth = 0;
  for (const Word* word = colon; word - colon < max_bracketed_words && !word->is(tok::semi); ++word) {
    if (depth == 0 && word->is(tok::l_brace) && word[-1].is(tok::r_paren, tok::r_brace)) break;
    // A base class is likely to start with a capital.
    if (depth == 0 && word->is(tok::identifier) && word[-1].is(tok::colon, tok::comma) &&
        word[1].is(tok::l_paren, tok::l_brace) && !llvm::isUpper(word->text.front()))
      names.push_back(word->text);
    depth += word->is(tok::l_paren, tok::l_brace) - word->is(tok::r_paren, tok::r_brace);
  }
  return names;
}

std::optional<MethodHead> method_head(const Word* name) {
  if (!name[-1].is(tok::coloncolon) || !name[1].is(tok::l_paren)) return std::nullopt;
  const Word* after = past_parentheses(name + 1);
  while (after && after->is(tok::kw_const, tok::kw_noexcept)) ++after;
  if (!after || !after->is(tok::l_brace, tok::colon, tok::arrow, tok::kw_try)) return std::nullopt;
  MethodHead head;
  const Word* word = name;
  for (; word[-1].is(tok::coloncolon) && word[-2].is(tok::identifier); word -= 2)
    head.owner.insert(head.owner.begin(), word[-2].text);
  // Or it is a base class in a constructor's list.
  if (head.owner.empty() || word[-1].is(tok::colon, tok::comma)) return std::nullopt;
  if (name->text != head.owner.back()) head.name = name->text;
  if (after->is(tok::colon)) head.fields = initialised_members(after);
  return head;
}

/// The `a::b` of `namespace a::b {`, or nothing for another brace.
std::string namespace_opened_by(const Word* brace) {
  std::string name;
  const Word* word = brace - 1;
  for (; word->is(tok::identifier, tok::coloncolon); --word)
    name.insert(0, word->is(tok::identifier) ? word->text : "::");
  return word->is(tok::kw_namespace) ? name : "";
}

class Reader {
 public:
  Reader(Preprocessor& preprocessor, const Inactive& inactive) : preprocessor_(preprocessor), inactive_(inactive) {
    pad(own_.words);
    pad(in_defines_);
  }

  void read(FileID file) {
    const SourceManager& sources = preprocessor_.getSourceManager();
    Lexer lexer(file, sources.getBufferOrFake(file), sources, preprocessor_.getLangOpts());
    const std::size_t first = own_.words.size();
    SourceLocation inactive_until;
    Token token;
    for (lexer.LexFromRawLexer(token); token.isNot(tok::eof);) {
      llvm::SmallVector<Token, 32> line;
      do {
        line.push_back(token);
        lexer.LexFromRawLexer(token);
      } while (token.isNot(tok::eof) && !token.isAtStartOfLine());
      if (const auto left_out = inactive_.find(line[0].getLocation()); left_out != inactive_.end())
        inactive_until = left_out->second;
      const bool is_active = !(line[0].getLocation() < inactive_until);
      if (line[0].is(tok::hash)) {
        directive(llvm::ArrayRef(line).drop_front(), is_active);
      } else if (is_active) {
        for (const Token& each : line) own_.words.push_back(word(each));
      }
    }
    pad(own_.words);
    note_scopes(llvm::MutableArrayRef(own_.words).drop_front(first));
    note_methods(llvm::ArrayRef(own_.words).drop_front(first));
  }

  OwnWords finish() {
    llvm::append_range(own_.words, in_defines_);
    return std::move(own_);
  }

 private:
  static void pad(std::vector<Word>& words) { words.insert(words.end(), padding, {tok::semi, "", true}); }

  static llvm::StringRef name_in(const Token& token) {
    return token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
  }

  Word word(const Token& token) const {
    Word made{token.getKind(), name_in(token), token.isAtStartOfLine(), false, token.getLocation()};
    if (made.text.empty()) return made;
    const IdentifierInfo* identifier = preprocessor_.getIdentifierInfo(made.text);
    made.kind = identifier->getTokenID();
    if (made.is(tok::identifier) && identifier->hadMacroDefinition())
      made.kind = made.text == "bool" ? tok::kw_bool : tok::unknown;
    return made;
  }

  void directive(llvm::ArrayRef<Token> line, bool is_active) {
    if (line.size() < 2) return;
    const llvm::StringRef name = name_in(line.consume_front());
    if (name.starts_with("if") || name.starts_with("elif")) own_.tested.insert_range(llvm::map_range(line, name_in));
    if (name != "define") return;
    own_.defined.insert(name_in(line.consume_front()));
    if (!is_active) return;
    llvm::StringSet<> parameters;
    if (!line.empty() && line[0].is(tok::l_paren) && !line[0].hasLeadingSpace()) {
      while (!line.empty() && line[0].isNot(tok::r_paren)) parameters.insert(name_in(line.consume_front()));
      line = line.drop_front(!line.empty());
    }
    for (const Token& token : line) {
      Word& added = in_defines_.emplace_back(word(token));
      added.in_code = true;
      if (added.is(tok::identifier) && parameters.contains(added.text)) added.kind = tok::unknown;
    }
    pad(in_defines_);
  }

  void note_scopes(llvm::MutableArrayRef<Word> words) {
    std::vector<bool> in_code{false};
    // Of the declaration or statement so far.
    bool opens_scope = false, opens_code = false;
    int parentheses = 0;
    for (Word& word : words) {
      const Word* at = &word;
      if (word.is(tok::r_brace) && in_code.size() > 1) in_code.pop_back();
      word.in_code = in_code.back();
      parentheses += word.is(tok::l_paren) - word.is(tok::r_paren);
      const bool is_keyword = word.is(tok::kw_namespace, tok::kw_class, tok::kw_struct, tok::kw_union) ||
                              (word.is(tok::kw_extern) && at[1].is(tok::string_literal));
      if (is_keyword && parentheses == 0) {
        opens_scope = true;
        opens_code = at[-1].is(tok::kw_enum);
      }
      // Unless it belongs to an attribute, as in `class ALIGNED(8) Job`.
      opens_code |= word.is(tok::equal) || (word.is(tok::l_paren) && parentheses == 1 && !is_tag_keyword(at[-2]));
      if (word.is(tok::l_brace)) in_code.push_back(!opens_scope || opens_code);
      if (word.is(tok::l_brace, tok::r_brace, tok::semi)) {
        opens_scope = opens_code = false;
        parentheses = 0;
      }

      if (!word.is(tok::identifier)) continue;
      if (at[-1].is(tok::kw_using, tok::kw_namespace) && at[1].is(tok::equal)) own_.aliases.insert(word.text);
      const bool after_attribute = opens_scope && !opens_code &&
                                   (at[-1].is(tok::r_paren) || (is_tag_keyword(at[-2]) && is_upper_case(at[-1].text)));
      if ((is_tag_keyword(at[-1]) || after_attribute) && (at[1].is(tok::l_brace, tok::colon) || at[1].text == "final"))
        own_.classes.insert(word.text);
    }
  }

  void note_methods(llvm::ArrayRef<Word> words) {
    std::vector<std::string> scopes{""};
    for (const Word& word : words) {
      if (word.is(tok::r_brace) && scopes.size() > 1) scopes.pop_back();
      if (word.is(tok::l_brace)) {
        const std::string inner = namespace_opened_by(&word);
        scopes.push_back(scopes.back() + (scopes.back().empty() || inner.empty() ? "" : "::") + inner);
      }
      if (std::optional<MethodHead> head =
              word.is(tok::identifier) && !word.in_code ? method_head(&word) : std::nullopt)
        own_.methods.emplace_back(std::move(*head)).scope = scopes.back();
    }
  }

  Preprocessor& preprocessor_;
  const Inactive& inactive_;
  OwnWords own_;
  std::vector<Word> in_defines_;
};

}  // namespace

OwnWords own_words(Preprocessor& preprocessor, const Inactive& inactive, FileNames& files) {
  Reader reader(preprocessor, inactive);
  const SourceManager& sources = preprocessor.getSourceManager();
  llvm::DenseSet<const void*> seen;
  for (unsigned i = 1; i < sources.local_sloc_entry_size(); ++i) {
    const SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(i);
    const SourceLocation start = SourceLocation::getFromRawEncoding(entry.getOffset());
    if (entry.isFile() && files.is_own(start) && seen.insert(&entry.getFile().getContentCache()).second)
      reader.read(sources.getFileID(start));
  }
  return reader.finish();
}

bool is_upper_case(llvm::StringRef name) { return name.size() > 1 && llvm::none_of(name, llvm::isLower); }

bool is_type_keyword(const Word& word) {
  return word.is(tok::kw_void, tok::kw_bool, tok::kw__Bool, tok::kw_char, tok::kw_wchar_t, tok::kw_short, tok::kw_int,
                 tok::kw_long, tok::kw_signed, tok::kw_unsigned, tok::kw_float, tok::kw_double, tok::kw_auto);
}

bool is_tag_keyword(const Word& word) { return word.is(tok::kw_class, tok::kw_struct, tok::kw_union, tok::kw_enum); }

const Word* past_template_arguments(const Word* open) {
  int depth = 0, parentheses = 0;
  for (const Word* word = open; word - open < max_bracketed_words; ++word) {
    parentheses += word->is(tok::l_paren) - word->is(tok::r_paren);
    if (parentheses < 0 || word->is(tok::semi, tok::l_brace, tok::pipepipe, tok::question)) break;
    if (word->is(tok::ampamp) && !word[1].is(tok::greater, tok::greatergreater, tok::comma, tok::r_paren)) break;
    depth += word->is(tok::less) - word->is(tok::greater) - (2 * word->is(tok::greatergreater));
    if (depth <= 0) return word + 1;
  }
  return nullptr;
}

const Word* past_parentheses(const Word* open) {
  int depth = 0;
  for (const Word* word = open; word - open < max_bracketed_words && !word->is(tok::semi); ++word) {
    depth += word->is(tok::l_paren) - word->is(tok::r_paren);
    if (depth <= 0) return word + 1;
  }
  return nullptr;
}

llvm::SmallVector<llvm::ArrayRef<Word>> items_of(llvm::ArrayRef<Word> list) {
  llvm::SmallVector<llvm::ArrayRef<Word>> items;
  const Word* start = list.begin();
  int depth = 0;
  for (const Word* word = start; word < list.end(); ++word) {
    depth += word->is(tok::l_paren, tok::l_square, tok::l_brace) - word->is(tok::r_paren, tok::r_square, tok::r_brace);
    if (const Word* past = word->is(tok::less) ? past_template_arguments(word) : nullptr) word = past - 1;
    if (depth == 0 && word->is(tok::comma)) items.emplace_back(std::exchange(start, word + 1), word);
  }
  if (!list.empty()) items.emplace_back(start, list.end());
  return items;
}

}  // namespace weir::frontend
