#include "analyzer/frontend/stand_ins.hpp"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include "analyzer/frontend/describer.hpp"

namespace weir::frontend {

using namespace clang;

namespace {

struct Word {
  tok::TokenKind kind = tok::unknown;
  llvm::StringRef text;

  template <class... Kinds>
  bool is(Kinds... kinds) const {
    return ((kind == kinds) || ...);
  }
};

struct OwnWords {
  /// The tokens that are compiled or in a `#define`, with padding at both ends so that neighbours can be read freely.
  std::vector<Word> words;
  /// The names in conditions. Defining one would choose other code, such as another system's.
  llvm::StringSet<> tested;
};

OwnWords own_words(Preprocessor& preprocessor, const Inactive& inactive, FileNames& files) {
  llvm::StringSet<> tested;
  constexpr std::size_t padding = 4;
  std::vector<Word> words(padding, {tok::semi});
  const SourceManager& sources = preprocessor.getSourceManager();
  llvm::DenseSet<const void*> seen;
  for (unsigned i = 1; i < sources.local_sloc_entry_size(); ++i) {
    const SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(i);
    const SourceLocation start = SourceLocation::getFromRawEncoding(entry.getOffset());
    if (!entry.isFile() || !files.is_own(start) || !seen.insert(&entry.getFile().getContentCache()).second) continue;
    const FileID file = sources.getFileID(start);
    Lexer lexer(file, sources.getBufferOrFake(file), sources, preprocessor.getLangOpts());
    bool in_directive = false;
    llvm::StringRef directive;
    SourceLocation inactive_until;
    for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
      const llvm::StringRef text = token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
      if (token.isAtStartOfLine()) {
        in_directive = token.is(tok::hash);
        directive = "";
        if (const auto left_out = inactive.find(token.getLocation()); left_out != inactive.end())
          inactive_until = left_out->second;
      } else if (in_directive && directive.empty()) {
        directive = text;
      } else if (directive.starts_with("if") || directive.starts_with("elif")) {
        tested.insert(text);
      }
      if (token.getLocation() < inactive_until || (in_directive && directive != "define")) continue;
      const IdentifierInfo* identifier = text.empty() ? nullptr : preprocessor.getIdentifierInfo(text);
      if (!identifier || !identifier->hadMacroDefinition()) {
        words.push_back({identifier ? identifier->getTokenID() : token.getKind(), text});
      } else if (!in_directive) {
        words.push_back({tok::unknown, text});
      }
    }
    words.insert(words.end(), padding, {tok::semi});
  }
  return {std::move(words), std::move(tested)};
}

bool is_upper_case(llvm::StringRef name) { return name.size() > 1 && name.upper() == name; }

/// Past the `<…>` that starts here, or null if it is a comparison.
const Word* past_template_arguments(const Word* word) {
  for (int depth = 0; !word->is(tok::semi, tok::l_brace, tok::pipepipe, tok::question); ++word) {
    depth += word->is(tok::less) - word->is(tok::greater) - (2 * word->is(tok::greatergreater));
    if (depth <= 0) return word + 1;
  }
  return nullptr;
}

/// Records the use that the name from `before + 1` up to `after` has.
void note_use(const Word* before, const Word* after, NameUse& use) {
  const bool is_parameter = before->is(tok::l_paren, tok::comma) && !is_upper_case(after[-1].text) &&
                            after[1].is(tok::identifier) && after[2].is(tok::comma, tok::r_paren, tok::equal);
  const bool in_base_list = before->is(tok::kw_public, tok::kw_private, tok::kw_protected, tok::kw_virtual) ||
                            (before->is(tok::colon) && before[-2].is(tok::kw_class, tok::kw_struct));
  const bool starts_declaration = before->is(tok::semi, tok::l_brace, tok::r_brace, tok::kw_const, tok::kw_static);
  const bool declarator = after->is(tok::star, tok::amp, tok::ampamp);
  const bool aliased = before->is(tok::equal) && before[-2].is(tok::kw_using);
  use.as_base |= in_base_list && after->is(tok::l_brace, tok::comma);
  use.as_namespace |= before->is(tok::kw_namespace) || (before->is(tok::equal) && before[-2].is(tok::kw_namespace));
  // Of `using library::name;`, only the letter case says what it is.
  const bool imported = before->is(tok::kw_using) && after->is(tok::semi) && !after[-1].text.empty();
  use.called |= after->is(tok::l_paren) || (imported && llvm::isLower(after[-1].text.front()));
  use.as_type |= imported && !llvm::isLower(after[-1].text.front());
  use.as_type |= use.as_base || aliased || before->is(tok::kw_new, tok::kw_typedef, tok::kw_const) ||
                 after->is(tok::identifier, tok::l_brace, tok::kw_const) ||
                 (declarator && (starts_declaration || is_parameter ||
                                 after[1].is(tok::r_paren, tok::comma, tok::greater, tok::star))) ||
                 (before->is(tok::less, tok::comma) && after->is(tok::greater, tok::greatergreater)) ||
                 (before->is(tok::less) && after->is(tok::comma, tok::l_paren) && before[-1].is(tok::identifier) &&
                  past_template_arguments(before));
}

/// Follows `a<…>::b::c` from its first name.
void note_chain(const Word* word, NameUse* use) {
  const Word* before = word - 1;
  while (before->is(tok::coloncolon)) before -= before[-1].is(tok::identifier) ? 2 : 1;
  while (true) {
    const Word* after = word + 1;
    if (const Word* past = after->is(tok::less) ? past_template_arguments(after) : nullptr) {
      use->as_template = true;
      after = past;
    }
    if (!after->is(tok::coloncolon) || !after[1].is(tok::identifier)) return note_use(before, after, *use);
    word = after + 1;
    use = &use->members[word->text.str()];
  }
}

/// What an undefined macro here should expand to, if this is where one would stand.
std::optional<std::string> macro_text(const Word* word) {
  if (!is_upper_case(word->text)) return std::nullopt;
  if (tok::isStringLiteral(word[-1].kind) || tok::isStringLiteral(word[1].kind)) return " \"\"";
  if (!word->text.contains('_')) return std::nullopt;
  if (word[-1].is(tok::kw_class, tok::kw_struct)) {
    return word[1].is(tok::identifier) && word[2].is(tok::l_brace, tok::colon, tok::identifier) ? std::optional("")
                                                                                                : std::nullopt;
  }
  if (!word[-1].is(tok::semi, tok::l_brace, tok::r_brace, tok::colon, tok::kw_extern, tok::kw_static, tok::identifier))
    return {};
  const auto starts_declaration = [](const Word* next) {
    const bool keyword = !next->text.empty() && !next->is(tok::identifier, tok::unknown, tok::kw_const);
    return keyword || (next->is(tok::identifier) &&
                       (is_upper_case(next->text) || next[1].is(tok::identifier, tok::star, tok::amp)));
  };
  if (!word[1].is(tok::l_paren)) {
    const bool qualified_type = word[1].is(tok::identifier) && word[1].text == "std";
    return starts_declaration(word + 1) || word[1].is(tok::kw_const) || qualified_type ? std::optional("")
                                                                                       : std::nullopt;
  }
  const Word* close = word + 1;
  for (int depth = 1; depth > 0 && !close->is(tok::semi);) {
    ++close;
    depth += close->is(tok::l_paren) - close->is(tok::r_paren);
  }
  return close->is(tok::r_paren) && starts_declaration(close + 1) ? std::optional("(...)") : std::nullopt;
}

bool holds_namespace(const NameUse& use) {
  return use.as_namespace ||
         llvm::any_of(use.members, [](const auto& member) { return holds_namespace(member.second); });
}

void declare(llvm::raw_ostream& out, const std::string& name, const NameUse& use, bool in_class, int& next_constant) {
  const char* storage = in_class ? "static" : "extern";
  if (use.is_global) {
    out << "using ::" << name << ";\n";
  } else if (!in_class &&
             (holds_namespace(use) || (!use.members.empty() && !use.as_type && !use.as_template && !use.called))) {
    out << "namespace " << name << " {\n";
    for (const auto& [member, member_use] : use.members) declare(out, member, member_use, false, next_constant);
    out << "}\n";
  } else if (use.as_type || !use.members.empty()) {
    // A derived class must not inherit every name, which would hide the functions that it calls.
    const char* base = use.as_base ? "weir_stand_in" : "untyped";
    out << (use.as_template ? "template <class...> " : "") << "struct " << name << " : " << base << " {\n";
    out << "template <class... A> " << name << "(A&&...) {}\nusing " << base << "::operator=;\n";
    for (const auto& [member, member_use] : use.members) {
      if (member != name) declare(out, member, member_use, true, next_constant);
    }
    out << "};\n";
  } else if (use.called || use.as_template) {
    out << "template <class... T, class... A> " << (in_class ? "static " : "") << "untyped " << name << "(A&&...) {}\n";
  } else if (is_upper_case(name)) {
    out << "enum { " << name << " = " << next_constant++ << " };\n";
  } else {
    out << storage << " untyped " << name << ";\n";
  }
}

void declare_cxx_base(llvm::raw_ostream& out, const std::map<std::string, NameUse>& members) {
  out << "struct weir_stand_in { virtual ~weir_stand_in() {} };\n"
         "struct untyped {\n"
         "template <class... A> untyped(A&&...) {}\n"
         "template <class T> operator T() const {}\n"
         "template <class A> untyped& operator=(A&&) {}\n"
         "template <class A> untyped& operator[](A&&) const {}\n"
         "template <class... A> untyped operator()(A&&...) const {}\n"
         "untyped& operator*() const {} untyped* operator->() const {} bool operator!() const {}\n"
         "template <class A> friend untyped operator+(const A&, const untyped&) {}\n"

         "untyped* begin() const {} untyped* end() const {} const char* c_str() const {}\n";
  for (const auto& [name, use] : members) {
    if (llvm::is_contained({"begin", "end", "c_str", "untyped"}, name)) continue;
    // Static, so that each can also be reached through an alias of the class.
    if (use.called) {
      out << "template <class... T, class... A> static untyped " << name << "(A&&...) {}\n";
    } else {
      out << (use.as_type ? "typedef" : "static") << " untyped " << name << ";\n";
    }
  }
  out << "};\n";
}

}  // namespace

bool StandIns::extend(const std::vector<Undeclared>& undeclared, const Inactive& inactive, Sema& sema,
                      FileNames& files) {
  const auto [words, tested] = own_words(sema.getPreprocessor(), inactive, files);
  // A declaration that names something unknown is dropped, and its own name then looks unknown too.
  llvm::StringSet<> aliases;
  for (const Word& word : words) {
    if (word.is(tok::identifier) && (&word)[-1].is(tok::kw_using, tok::kw_namespace) && (&word)[1].is(tok::equal))
      aliases.insert(word.text);
  }
  const auto is_declared = [&](llvm::StringRef name) {
    if (aliases.contains(name)) return true;
    const auto found = sema.Context.getTranslationUnitDecl()->lookup(&sema.Context.Idents.get(name));
    // A macro after `class` is taken for the name of a class that is never defined.
    return llvm::any_of(found, [&](const NamedDecl* decl) {
      const auto* tag = dyn_cast<TagDecl>(decl);
      return !decl->isImplicit() && !decl->isInvalidDecl() && (!tag || tag->getDefinition() || !is_upper_case(name)) &&
             (is_cxx_ || !tag);
    });
  };

  // A missing header may have brought Qt's classes along. Each has a header of its own name.
  const auto is_qt_class = [](llvm::StringRef name) {
    return name.size() > 2 && name[0] == 'Q' && llvm::isUpper(name[1]);
  };
  if (headers_.empty() && llvm::any_of(undeclared, [&](const Undeclared& each) { return is_qt_class(each.name); })) {
    for (const Word& word : words) {
      if (word.is(tok::identifier) && is_qt_class(word.text)) headers_.insert(word.text.str());
    }
    if (!headers_.empty()) return true;
  }

  const std::size_t macros_before = macros_.size();
  for (const Word& word : words) {
    const auto text = word.is(tok::identifier) ? macro_text(&word) : std::nullopt;
    if (text && !tested.contains(word.text) && !is_declared(word.text) &&
        !scopes_[""].members.contains(word.text.str()))
      macros_.emplace(word.text, *text);
  }
  // Qt's own keywords come with this macro.
  if (macros_.contains("Q_OBJECT")) macros_.insert({{"signals", " public"}, {"slots", ""}, {"emit", ""}});
  bool extended = macros_.size() > macros_before;

  std::multimap<llvm::StringRef, std::pair<bool, NameUse*>> fresh;
  for (const Undeclared& each : undeclared) {
    if (each.scope == "std" || each.scope.starts_with("std::") || (is_cxx_ && each.name == "std")) {
      if (!std::exchange(needs_newest_standard_, true)) return true;
    }
    if (macros_.contains(each.name) || (each.scope.empty() && is_declared(each.name))) continue;
    const auto [entry, added] = scopes_[each.scope].members.try_emplace(each.name);
    entry->second.as_type |= each.is_type && added;
    if (added) fresh.emplace(entry->first, std::pair(!each.scope.empty(), &entry->second));
    extended |= added;
  }
  for (const Word& word : words) {
    if (!word.is(tok::identifier)) continue;
    const Word* before = &word - 1;
    if (before->is(tok::period, tok::arrow, tok::coloncolon)) {
      NameUse& member = members_[word.text.str()];
      const Word* after = (&word)[1].is(tok::less) ? past_template_arguments(&word + 1) : &word + 1;
      member.called |= after && after->is(tok::l_paren);
      member.as_type |= after && before->is(tok::coloncolon) && after->is(tok::identifier, tok::amp);
    }
    for (const auto& [name, root] : llvm::make_range(fresh.equal_range(word.text))) {
      if (!before->is(tok::period, tok::arrow) && root.first == before->is(tok::coloncolon))
        note_chain(&word, root.second);
    }
  }
  // After `using namespace`, a name written both with and without it must be one name.
  for (auto& [name, use] : scopes_[""].members) {
    if (!use.as_namespace) continue;
    for (auto& [member, member_use] : use.members)
      member_use.is_global = member != name && scopes_[""].members.contains(member);
  }
  std::erase_if(scopes_, [](const auto& scope) { return scope.second.members.empty(); });
  return extended;
}

std::string StandIns::header() const {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "#pragma clang system_header\n";
  if (needs_newest_standard_) {
    for (const char* name : {"algorithm",  "array",    "atomic",        "chrono",        "condition_variable",
                             "cstdint",    "cstdio",   "cstdlib",       "cstring",       "deque",
                             "filesystem", "fstream",  "functional",    "future",        "iomanip",
                             "iostream",   "list",     "map",           "memory",        "mutex",
                             "numeric",    "optional", "queue",         "set",           "sstream",
                             "string",     "thread",   "unordered_map", "unordered_set", "utility",
                             "variant",    "vector"}) {
      out << "#include <" << name << ">\n";
    }
  }
  for (const std::string& name : headers_)
    out << "#if __has_include(<" << name << ">)\n#include <" << name << ">\n#endif\n";
  int next_constant = 1;
  if (is_cxx_) {
    if (!scopes_.empty()) declare_cxx_base(out, members_);
    for (const auto& [scope, names] : scopes_) {
      if (!scope.empty()) out << "namespace " << scope << " {\n";
      for (const bool namespaces : {false, true}) {
        for (const auto& [name, use] : names.members) {
          if (use.as_namespace == namespaces) declare(out, name, use, false, next_constant);
        }
      }
      if (!scope.empty()) out << "}\n";
    }
  } else if (scopes_.contains("")) {
    out << "struct untyped {\n";
    for (const auto& member : members_) out << "struct untyped *" << member.first << ";\n";
    out << "};\n";
    for (const auto& [name, use] : scopes_.at("").members) {
      if (use.as_type) {
        out << "typedef struct untyped " << name << ";\n";
      } else if (use.called) {
        out << "__attribute__((overloadable)) struct untyped *" << name << "(...);\n";
      } else {
        out << "enum { " << name << " = " << next_constant++ << " };\n";
      }
    }
  }
  for (const auto& [name, expansion] : macros_) out << "#define " << name << expansion << "\n";
  return text;
}

std::vector<std::string> StandIns::names() const {
  std::vector<std::string> result;
  for (const auto& [scope, names] : scopes_) {
    for (const auto& member : names.members) result.push_back((scope.empty() ? "" : scope + "::") + member.first);
  }
  llvm::append_range(result, llvm::make_first_range(macros_));
  return result;
}

}  // namespace weir::frontend
