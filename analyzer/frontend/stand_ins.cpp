#include "analyzer/frontend/stand_ins.hpp"

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringSwitch.h>

#include "analyzer/frontend/describer.hpp"

namespace weir::frontend {

using namespace clang;

namespace {

/// Records the use that the name from `before + 1` up to `after` has.
void note_use(const Word* before, const Word* after, NameUse& use) {
  const bool is_parameter = before->is(tok::l_paren, tok::comma) && !is_upper_case(after[-1].text) &&
                            after[1].is(tok::identifier) && after[2].is(tok::comma, tok::r_paren, tok::equal);
  const bool in_base_list = before->is(tok::kw_public, tok::kw_private, tok::kw_protected, tok::kw_virtual) ||
                            (before->is(tok::colon) && before[-2].is(tok::kw_class, tok::kw_struct));
  const bool starts_declaration = before->is(tok::semi, tok::l_brace, tok::r_brace, tok::kw_const, tok::kw_static) ||
                                  (!before->in_code && !before->is(tok::equal, tok::l_square, tok::less));
  const bool declarator = after->is(tok::star, tok::amp, tok::ampamp);
  const bool aliased = before->is(tok::equal) && before[-2].is(tok::kw_using);
  use.as_base |= in_base_list && after->is(tok::l_brace, tok::comma);
  use.as_namespace |= before->is(tok::kw_namespace) || (before->is(tok::equal) && before[-2].is(tok::kw_namespace));
  use.as_cast |= before->is(tok::l_paren) && before[-1].text.empty() && after->is(tok::r_paren) &&
                 (after[1].is(tok::identifier, tok::unknown, tok::numeric_constant, tok::string_literal) ||
                  (after[1].is(tok::star, tok::amp) && !is_upper_case(after[-1].text)));
  use.as_struct |= after->is(tok::star) || before->is(tok::kw_typedef) ||
                   (after->is(tok::r_paren) && after[1].is(tok::l_brace)) ||
                   (after->is(tok::identifier) &&
                    (after[1].is(tok::l_square) || (after[1].is(tok::equal) && after[2].is(tok::l_brace))));
  use.as_object |= after->is(tok::period, tok::arrow);
  use.as_case |= before->is(tok::kw_case);
  // Of `using library::name;`, only the letter case says what it is.
  const bool imported = before->is(tok::kw_using) && after->is(tok::semi) && !after[-1].text.empty();
  use.called |= after->is(tok::l_paren) || (imported && llvm::isLower(after[-1].text.front()));
  use.as_type |= imported && !llvm::isLower(after[-1].text.front());
  const bool in_template_arguments =
      before->is(tok::less) && before[-1].is(tok::identifier) && past_template_arguments(before);
  use.as_type |= use.as_base || use.as_cast || aliased || before->is(tok::kw_new, tok::kw_typedef, tok::kw_const) ||
                 after->is(tok::identifier, tok::l_brace, tok::kw_const, tok::kw_operator) ||
                 (declarator && ((starts_declaration && !after[1].is(tok::numeric_constant)) || is_parameter ||
                                 after[1].is(tok::r_paren, tok::comma, tok::greater, tok::star))) ||
                 (before->is(tok::less, tok::comma) && after->is(tok::greater, tok::greatergreater)) ||
                 (in_template_arguments && after->is(tok::comma, tok::l_paren));
}

void note_template_arguments(llvm::ArrayRef<Word> list, NameUse& use) {
  use.as_template = true;
  for (const auto& [index, item] : llvm::enumerate(items_of(list))) {
    if (index < 8 && !item.empty() && item[0].is(tok::numeric_constant, tok::kw_true, tok::kw_false, tok::kw_sizeof))
      use.numbers |= 1U << index;
  }
}

/// Follows `a<…>::b::c` from its first name, and returns the last.
NameUse& note_chain(const Word* word, NameUse* use) {
  const Word* before = word - 1;
  while (before->is(tok::coloncolon)) before -= before[-1].is(tok::identifier) ? 2 : 1;
  while (true) {
    const Word* after = word + 1;
    if (const Word* past = after->is(tok::less) ? past_template_arguments(after) : nullptr) {
      note_template_arguments({after + 1, past - 1}, *use);
      after = past;
    }
    if (!after->is(tok::coloncolon) || !after[1].is(tok::identifier)) {
      note_use(before, after, *use);
      return *use;
    }
    word = after + 1;
    use = &use->members[word->text.str()];
  }
}

/// The text of a macro whose meaning every platform's headers agree on.
const char* usual_macro(llvm::StringRef name) {
  return llvm::StringSwitch<const char*>(name)
      .Case("TRUE", " 1")
      .Case("FALSE", " 0")
      .Cases({"TEXT", "_TEXT", "_T"}, "(text) text")
      .Case("__int64", " long long")
      .Default(nullptr);
}

/// The compiler's own header for a name of C. The C library's would settle its feature macros too early.
const char* freestanding_header(llvm::StringRef name) {
  return llvm::StringSwitch<const char*>(name)
      .Cases({"bool", "true", "false"}, "<stdbool.h>")
      .Cases({"NULL", "size_t", "ptrdiff_t", "wchar_t", "offsetof"}, "<stddef.h>")
      .Cases({"va_list", "va_start", "va_arg", "va_end"}, "<stdarg.h>")
      .Default(nullptr);
}

class Extension {
 public:
  Extension(StandIns& stand_ins, const Shortfall& shortfall, Sema& sema, FileNames& files)
      : stand_ins_(stand_ins),
        shortfall_(shortfall),
        sema_(sema),
        files_(files),
        own_(own_words(sema.getPreprocessor(), shortfall.inactive, files)) {}

  /// What another header or another branch declares must get no stand-in, so these come in a round of their own.
  bool include_more(llvm::function_ref<std::set<std::string>()> assumed_headers) {
    const std::size_t before = stand_ins_.headers.size() + stand_ins_.macros.size();
    if (!shortfall_.headers.empty()) {
      const auto is_undefined = [&](llvm::StringRef name) { return !identifier(name)->hadMacroDefinition(); };
      guess_platform_macros(own_, is_undefined, stand_ins_.macros);
    }
    bool lacks_standard = false, lacks_library = false;
    for (const auto& [name, scope, is_type] : shortfall_.names) {
      lacks_standard |= scope == "std" || scope.starts_with("std::") || (stand_ins_.is_cxx && name == "std");
      lacks_library |= is_often_imported(name) || (name.size() > 2 && name[0] == 'Q' && llvm::isUpper(name[1]));
    }
    if (lacks_standard || lacks_library) stand_ins_.headers.merge(assumed_headers());
    if (stand_ins_.headers.size() + stand_ins_.macros.size() > before) return true;
    return lacks_standard && !std::exchange(stand_ins_.needs_newest_standard, true);
  }

  bool declare_more() {
    const std::size_t before = stand_ins_.headers.size() + stand_ins_.macros.size();
    const auto is_free = [&](llvm::StringRef name) { return may_be_macro(name) && !is_declared(name); };
    guess_macros(own_, stand_ins_.is_cxx, is_free, stand_ins_.macros);
    if (shortfall_.coroutine_support) {
      // The text still goes where it went, in a function that now runs straight through.
      stand_ins_.macros.insert(
          {{"co_await", {}}, {"co_return", {" return"}}, {"co_yield", {" if (weir_number) return"}}});
    }
    // A declaration that names something unknown is dropped, and its own name then looks unknown too. So such a name
    // waits until nothing else is lacking.
    const llvm::StringSet<> own_names = seemingly_declared();
    add_defined_classes();
    for (const Undeclared& each : shortfall_.names) {
      if (!each.scope.empty() || !own_names.contains(each.name)) add(each);
    }
    for (const TagDecl* tag : shortfall_.definitions) add_definition(*tag);
    add_called_macros();
    const auto has_news = [&] {
      return !fresh_.empty() || stand_ins_.headers.size() + stand_ins_.macros.size() > before;
    };
    if (!has_news()) {
      for (const Undeclared& each : shortfall_.names) add(each);
    } else if (!shortfall_.headers.empty()) {
      add_unreported(own_names);
    }
    note_uses();
    note_defined_methods();

    const auto is_function = [&](llvm::StringRef name) {
      const NameUse* use = stand_in(name);
      return use ? !use->as_type && may_be_macro(name) : is_upper_case(name) && is_free(name);
    };
    guess_macros_of_types(own_, is_function, [&](llvm::StringRef name) { return is_type(name); }, stand_ins_.macros);
    add_called_macros();
    return edit_files() || has_news();
  }

 private:
  llvm::StringSet<> seemingly_declared() const {
    llvm::StringSet<> names = own_.classes;
    for (const Word& word : own_.words) {
      if (!word.is(tok::identifier) || is_upper_case(word.text)) continue;
      const Word *before = &word - 1, *after = &word + 1;
      const bool after_type =
          (before->is(tok::identifier) && !stand_ins_.macros.contains(before->text.str()) && before->text != "emit") ||
          is_type_keyword(*before) || before->is(tok::greater, tok::star, tok::amp);
      // With a sign before it, it may be an operand.
      const bool is_operand = before->text.empty() && word.in_code && !after->is(tok::equal, tok::colon, tok::l_brace);
      if (after_type && !is_operand && !after->is(tok::coloncolon, tok::identifier, tok::less, tok::star, tok::amp))
        names.insert(word.text);
    }
    return names;
  }

  bool overwrite(SourceLocation location, llvm::StringRef text) {
    const SourceManager& sources = sema_.getSourceManager();
    const auto [file, offset] = sources.getDecomposedSpellingLoc(location);
    const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
    if (!entry || !files_.is_own(sources.getSpellingLoc(location))) return false;
    const std::string path = std::filesystem::path(entry->getName().str()).lexically_normal();
    std::string& edited = stand_ins_.edited_files.try_emplace(path, sources.getBufferData(file)).first->second;
    const unsigned length = Lexer::MeasureTokenLength(sources.getSpellingLoc(location), sources, sema_.getLangOpts());
    if (length < text.size()) return false;
    const std::string padded = text.str() + std::string(length - text.size(), ' ');
    const bool differs = edited.compare(offset, length, padded) != 0;
    edited.replace(offset, length, padded);
    return differs;
  }

  /// A stand-in is no pointer, and `auto *` and all casts but one demand that.
  bool edit_files() {
    if (!stand_ins_.is_cxx || stand_ins_.scopes.empty()) return false;
    bool edited = false;
    for (const SourceLocation cast : shortfall_.casts) edited |= overwrite(cast, "WEIR_CAST");
    for (const Word& word : own_.words) {
      const Word* star = word.is(tok::kw_auto) ? &word + 1 + (&word)[1].is(tok::kw_const) : &word;
      if (star != &word && star->is(tok::star) && star[1].is(tok::identifier, tok::kw_const))
        edited |= overwrite(star->location, "");
    }
    return edited;
  }

  const IdentifierInfo* identifier(llvm::StringRef name) const { return &sema_.Context.Idents.get(name); }

  DeclContext::lookup_result globals_named(llvm::StringRef name) const {
    return sema_.Context.getTranslationUnitDecl()->lookup(identifier(name));
  }

  const NameUse* stand_in(llvm::StringRef name) const {
    const auto scope = stand_ins_.scopes.find("");
    if (scope == stand_ins_.scopes.end()) return nullptr;
    const auto found = scope->second.members.find(name.str());
    return found == scope->second.members.end() ? nullptr : &found->second;
  }

  /// Defining a name that a condition tests would choose other code, such as another system's.
  bool may_be_macro(llvm::StringRef name) const {
    return !own_.tested.contains(name) && !own_.classes.contains(name) && !own_.aliases.contains(name);
  }

  bool is_declared(llvm::StringRef name) const {
    if (own_.aliases.contains(name)) return true;
    // A macro after `class` is taken for the name of a class that is never defined.
    return llvm::any_of(globals_named(name), [&](const NamedDecl* decl) {
      const auto* tag = dyn_cast<TagDecl>(decl);
      return !decl->isImplicit() && !decl->isInvalidDecl() && (!tag || tag->getDefinition() || !is_upper_case(name)) &&
             (stand_ins_.is_cxx || !tag);
    });
  }

  bool is_type(llvm::StringRef name) const {
    if (const NameUse* use = stand_in(name)) return use->as_type;
    return llvm::any_of(globals_named(name), [&](const NamedDecl* decl) {
      return isa<TypedefNameDecl>(decl) || (stand_ins_.is_cxx && isa<TagDecl>(decl) && own_.classes.contains(name));
    });
  }

  NameUse& entry_for(const std::string& scope, const std::string& name) {
    const auto [entry, added] = stand_ins_.scopes[scope].members.try_emplace(name);
    if (added) fresh_.emplace(entry->first, std::pair(ir::last_part(scope).str(), &entry->second));
    return entry->second;
  }

  void add(const Undeclared& each) {
    if (stand_ins_.macros.contains(each.name) || (each.scope.empty() && is_declared(each.name))) return;
    if (each.scope.empty() && defined_classes_.contains(each.name)) return;
    const auto is_namespace = [](const NamedDecl* decl) { return isa<NamespaceDecl>(decl); };
    if (!each.scope.empty() &&
        llvm::none_of(globals_named(llvm::StringRef(each.scope).split("::").first), is_namespace))
      return;
    if (const char* header = freestanding_header(each.name); header && each.scope.empty()) {
      stand_ins_.headers.insert(header);
      return;
    }
    if (const char* text = usual_macro(each.name); text && each.scope.empty() && may_be_macro(each.name)) {
      stand_ins_.macros[each.name] = {text};
      return;
    }
    entry_for(each.scope, each.name).as_type |= each.is_type;
  }

  /// A method can only be defined in a namespace that holds its class.
  void add_defined_classes() {
    for (const MethodHead& head : own_.methods) {
      const auto is_its_class = [&](const Undeclared& each) {
        return each.scope.empty() && each.name == head.owner[0];
      };
      if (own_.classes.contains(head.owner[0]) || is_declared(head.owner[0]) ||
          llvm::none_of(shortfall_.names, is_its_class))
        continue;
      entry_for(head.scope, head.owner[0].str());
      defined_classes_.insert(head.owner[0]);
    }
  }

  void note_defined_methods() {
    for (const MethodHead& head : own_.methods) {
      const auto scope = stand_ins_.scopes.find(head.scope);
      if (scope == stand_ins_.scopes.end() || !scope->second.members.contains(head.owner[0].str())) continue;
      NameUse* owner = &scope->second;
      for (const llvm::StringRef name : head.owner) owner = &owner->members[name.str()];
      owner->as_type = owner->is_defined = true;
      if (!head.name.empty()) owner->members[head.name.str()] = {.is_defined = true};
      for (const llvm::StringRef field : head.fields) owner->members[field.str()].is_field = true;
    }
  }

  /// Clang says nothing of an unknown function or template whose arguments are broken too. Waiting until it does would
  /// cost a round.
  void add_unreported(const llvm::StringSet<>& own_names) {
    const DeclContext* standard = sema_.getStdNamespace();
    for (const Word& word : own_.words) {
      if (!word.is(tok::identifier) || !shortfall_.not_found.contains(word.location) || own_names.contains(word.text))
        continue;
      const Word *before = &word - 1, *after = &word + 1;
      const bool is_call = word.in_code && after->is(tok::l_paren);
      if (before->is(tok::period, tok::arrow, tok::coloncolon) ||
          !(is_call || (after->is(tok::less) && past_template_arguments(after))))
        continue;
      // A call may have found it through its arguments.
      if (is_often_imported(word.text) || !standard || standard->lookup(identifier(word.text)).empty())
        add({word.text.str()});
    }
  }

  void add_definition(const TagDecl& tag) {
    const auto* space = dyn_cast<NamespaceDecl>(tag.getDeclContext());
    if (tag.getDefinition() || stand_ins_.macros.contains(tag.getName().str())) return;
    if (!stand_ins_.is_cxx) {
      entry_for("struct", tag.getName().str()).as_tag = true;
    } else if (tag.getDeclContext()->isFileContext() && !tag.isInAnonymousNamespace() && !tag.isInStdNamespace()) {
      entry_for(space ? space->getQualifiedNameAsString() : "", tag.getName().str()).as_type = true;
    }
  }

  void add_called_macros() {
    for (const auto& [name, macro] : stand_ins_.macros) {
      if (macro.calls_itself) entry_for("", name).called = true;
    }
  }

  void note_uses() {
    llvm::DenseSet<llvm::StringRef> objects;
    for (const Word& word : own_.words) {
      if (word.is(tok::identifier) && (&word)[1].is(tok::period)) objects.insert(word.text);
    }
    for (const Word& word : own_.words) {
      stand_ins_.has_switch |= word.is(tok::kw_switch);
      if (!word.is(tok::identifier)) continue;
      const Word* before = &word - 1;
      if (before->is(tok::period, tok::arrow, tok::coloncolon)) {
        NameUse& member = stand_ins_.members[word.text.str()];
        const Word* after = (&word)[1].is(tok::less) ? past_template_arguments(&word + 1) : &word + 1;
        member.called |= after && after->is(tok::l_paren);
        member.as_type |= after && before->is(tok::coloncolon) && after->is(tok::identifier, tok::amp);
      }
      if (before->is(tok::period, tok::arrow)) continue;
      const bool is_qualified = before->is(tok::coloncolon) && before[-1].is(tok::identifier, tok::greater);
      if (NameUse* aliased = is_qualified ? nullptr : aliased_.lookup(word.text);
          aliased && (&word)[1].is(tok::coloncolon)) {
        note_chain(&word, aliased);
      }
      for (const auto& [name, root] : llvm::make_range(fresh_.equal_range(word.text))) {
        const bool is_in_its_scope = before[-1].text == root.first || own_.aliases.contains(before[-1].text);
        if (is_qualified ? root.first.empty() || !is_in_its_scope : !root.first.empty() && own_.classes.contains(name))
          continue;
        NameUse& last = note_chain(&word, root.second);
        last.as_struct |= (&word)[1].is(tok::identifier) && objects.contains((&word)[1].text);
        const Word* first = &word;
        while (first[-1].is(tok::coloncolon)) first -= first[-2].is(tok::identifier) ? 2 : 1;
        if (first[-1].is(tok::equal) && first[-3].is(tok::kw_namespace)) aliased_[first[-2].text] = &last;
      }
    }
    // After `using namespace`, a name written both with and without it must be one name.
    const auto global = stand_ins_.scopes.find("");
    if (global == stand_ins_.scopes.end()) return;
    for (auto& [name, use] : global->second.members) {
      if (!use.as_namespace) continue;
      for (auto& [member, member_use] : use.members) member_use.is_global = member != name && stand_in(member);
    }
  }

  StandIns& stand_ins_;
  const Shortfall& shortfall_;
  Sema& sema_;
  FileNames& files_;
  const OwnWords own_;
  /// The names of this round, each with its innermost namespace.
  std::multimap<llvm::StringRef, std::pair<std::string, NameUse*>> fresh_;
  /// The namespaces among them, by own code's aliases for them.
  llvm::StringMap<NameUse*> aliased_;
  /// Those among them whose methods own code defines.
  llvm::StringSet<> defined_classes_;
};

}  // namespace

bool extend(StandIns& stand_ins, const Shortfall& shortfall,
            llvm::function_ref<std::set<std::string>()> assumed_headers, Sema& sema, FileNames& files) {
  Extension extension(stand_ins, shortfall, sema, files);
  return extension.include_more(assumed_headers) || extension.declare_more();
}

std::vector<std::string> names_in(const StandIns& stand_ins) {
  std::set<std::string> names;
  for (const auto& [scope, use] : stand_ins.scopes) {
    for (const auto& [name, member] : use.members)
      names.insert(scope.empty() || member.as_tag ? name : std::string(scope).append("::").append(name));
  }
  for (const auto& macro : stand_ins.macros) names.insert(macro.first);
  return {names.begin(), names.end()};
}

}  // namespace weir::frontend
