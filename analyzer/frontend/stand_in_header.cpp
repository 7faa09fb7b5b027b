// The text of the header that declares a unit's stand-ins.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/raw_ostream.h>

#include "analyzer/frontend/stand_ins.hpp"

namespace weir::frontend {
namespace {

/// What a well-known name for text or a number stands for. As a made-up class, a number would carry text, and a cast
/// would lose its operand.
const char* usual_type(llvm::StringRef name) {
  return llvm::StringSwitch<const char*>(name)
      .Cases({"CHAR", "TCHAR", "gchar"}, "char")
      .Cases({"LPSTR", "PSTR", "LPTSTR"}, "char*")
      .Cases({"LPCSTR", "PCSTR", "LPCTSTR"}, "const char*")
      .Case("WCHAR", "weir_wide")
      .Cases({"LPWSTR", "PWSTR"}, "weir_wide*")
      .Cases({"LPCWSTR", "PCWSTR"}, "const weir_wide*")
      .Cases({"LPVOID", "PVOID", "gpointer"}, "void*")
      .Cases({"BYTE", "uint8_t"}, "unsigned char")
      .Cases({"WORD", "uint16_t"}, "unsigned short")
      .Cases({"UINT", "uint32_t"}, "unsigned")
      .Cases({"DWORD", "ULONG", "SIZE_T", "ULONG_PTR", "DWORD_PTR", "uint64_t", "uintptr_t"}, "unsigned long")
      .Case("int8_t", "signed char")
      .Case("int16_t", "short")
      .Cases({"BOOL", "gboolean", "gint", "esp_err_t", "int32_t"}, "int")
      .Cases({"LONG", "HRESULT", "int64_t", "intptr_t", "ssize_t"}, "long")
      .Default(nullptr);
}

bool holds_namespace(const NameUse& use) {
  return use.as_namespace ||
         llvm::any_of(use.members, [](const auto& member) { return holds_namespace(member.second); });
}

/// Arduino's `map(…)` is not, nor is a base class's `mutex`.
bool is_from_std(llvm::StringRef name, const NameUse& use) {
  const bool is_no_class = name.starts_with("make_") || llvm::is_contained({"cout", "cerr", "endl"}, name);
  const bool is_no_template = name.contains("str") || name == "mutex";
  return is_often_imported(name) && !holds_namespace(use) &&
         (is_no_class || use.as_template || (is_no_template && (use.as_type || use.called)));
}

class Writer {
 public:
  Writer(const StandIns& stand_ins, llvm::raw_ostream& out) : stand_ins_(stand_ins), out_(out) {}

  void write_cxx() {
    out_ << "typedef wchar_t weir_wide;\n#define WEIR_CAST static_cast\n";
    write_untyped();
    for (const auto& [scope, names] : stand_ins_.scopes) {
      if (!scope.empty()) out_ << "namespace " << scope << " {\n";
      for (const bool namespaces : {false, true}) {
        for (const auto& [name, use] : names.members) {
          if (use.as_namespace != namespaces) continue;
          if (const char* type = usual_type(name); type && use.members.empty()) {
            out_ << "typedef " << type << " " << name << ";\n";
          } else if (is_from_std(name, use)) {
            out_ << "using std::" << name << ";\n";
          } else {
            declare(name, use, /*in_class=*/false);
          }
        }
      }
      if (!scope.empty()) out_ << "}\n";
    }
  }

  void write_c() {
    out_ << "typedef __WCHAR_TYPE__ weir_wide;\n";
    write_struct("untyped");
    for (const NameUse& names : llvm::make_second_range(stand_ins_.scopes)) {
      for (const auto& [name, use] : names.members) {
        if (use.as_tag) {
          write_struct(name);
        } else if (const char* type = usual_type(name)) {
          out_ << "typedef " << type << " " << name << ";\n";
        } else if (use.as_type) {
          // In a list of initialisers, a struct would swallow the items that follow its own.
          out_ << "typedef struct untyped " << (use.as_struct && !use.as_cast ? "" : "*") << name << ";\n";
        } else if (use.called) {
          out_ << "__attribute__((overloadable)) struct untyped *" << name << "(...);\n";
        } else {
          write_constant(name, use);
        }
      }
    }
    // Clang skips the whole of a switch on anything but a number.
    if (stand_ins_.has_switch) {
      out_ << "#define switch(...) switch (_Generic((__VA_ARGS__), struct untyped: ((__VA_ARGS__), weir_number), "
              "struct untyped *: ((__VA_ARGS__), weir_number), default: (__VA_ARGS__)))\n";
    }
  }

 private:
  void write_struct(llvm::StringRef name) {
    out_ << "struct " << name << " {\n";
    for (const auto& member : stand_ins_.members) out_ << "struct untyped *" << member.first << ";\n";
    out_ << "};\n";
  }

  /// Small numbers fit a shift or a width, but a `case` must not repeat one that the code spells out.
  void write_constant(const std::string& name, const NameUse& use) {
    constexpr int first_case = 0x7000;
    out_ << "enum { " << name << " = " << (use.as_case ? first_case : 0) + ++constants_ << " };\n";
  }

  void write_untyped() {
    // A switch on it is an error, but Clang goes on with the one explicit conversion.
    out_ << "struct weir_stand_in { virtual ~weir_stand_in() {} };\n"
            "struct untyped {\n"
            "template <class... A> untyped(A&&...) {}\n"
            "template <class T> operator T() const {}\n"
            "explicit operator long() const {}\n"
            "template <class A> untyped& operator=(A&&) {}\n"
            "template <class A> untyped& operator[](A&&) const {}\n"
            "template <class... A> untyped operator()(A&&...) const {}\n"
            "untyped& operator*() const {} untyped* operator->() const {} bool operator!() const {}\n"
            "template <class A> friend untyped operator+(const A&, const untyped&) {}\n"
            "untyped* begin() const {} untyped* end() const {} const char* c_str() const {}\n";
    for (const auto& [name, use] : stand_ins_.members) {
      if (llvm::is_contained({"begin", "end", "c_str", "untyped"}, name)) continue;
      // Static, so that each can also be reached through an alias of the class.
      if (use.called) {
        out_ << "template <class... T, class... A> static untyped " << name << "(A&&...) {}\n";
      } else {
        out_ << (use.as_type ? "typedef" : "static") << " untyped " << name << ";\n";
      }
    }
    // `->` on a template leads to its first argument. The class keeps its name, so that the same models apply.
    out_ << "};\nnamespace weir_holder {\n"
            "template <class T, bool = __is_class(T)> struct untyped : ::untyped { using ::untyped::operator=; };\n"
            "template <class T> struct untyped<T, true> : ::untyped {\n"
            "using ::untyped::operator=; T* operator->() const {}\n"
            "};\n}\n";
  }

  void declare(const std::string& name, const NameUse& use, bool in_class) {
    if (use.is_global) {
      out_ << "using ::" << name << ";\n";
    } else if (!in_class &&
               (holds_namespace(use) || (!use.members.empty() && !use.as_type && !use.as_template && !use.called))) {
      out_ << "namespace " << name << " {\n";
      for (const auto& [member, member_use] : use.members) declare(member, member_use, false);
      out_ << "}\n";
    } else if (use.is_field) {
      out_ << "::untyped " << name << ";\n";
    } else if (use.is_defined && !use.as_type) {
      // As an object, a method can be called and passed on in any way.
      out_ << "static ::untyped " << name << ";\n";
    } else if (use.as_type || !use.members.empty()) {
      declare_class(name, use);
    } else if (use.as_template) {
      out_ << "template <class T = void, class..., class... A> " << (in_class ? "static " : "")
           << "::weir_holder::untyped<T> " << name << "(A&&...) {}\n";
    } else if (use.called) {
      out_ << "template <class... A> " << (in_class ? "static " : "") << "::untyped " << name << "(A&&...) {}\n";
    } else if (use.as_case || (is_upper_case(name) && !use.as_object)) {
      write_constant(name, use);
    } else {
      out_ << (in_class ? "static" : "extern") << " ::untyped " << name << ";\n";
    }
  }

  void declare_class(const std::string& name, const NameUse& use) {
    // A derived class must not inherit every name, which would hide the functions that it calls.
    std::string base = use.as_base || use.is_defined ? "::weir_stand_in" : "::untyped";
    if (use.as_template) {
      const std::string held = "Held" + std::to_string(++templates_);
      out_ << "template <" << (use.numbers & 1U ? "long = 0, " : "class " + held + " = void, ");
      for (unsigned rest = use.numbers >> 1U; rest; rest >>= 1U) out_ << (rest & 1U ? "long = 0, " : "class = void, ");
      out_ << "class...> ";
      if (!use.as_base && !(use.numbers & 1U)) base = "::weir_holder::untyped<" + held + ">";
    }
    out_ << "struct " << name << " : " << base << " {\n";
    out_ << "template <class... A> " << name << "(A&&...) {}\nusing " << base << "::operator=;\n";
    for (const auto& [member, member_use] : use.members) {
      if (member != name) declare(member, member_use, true);
    }
    out_ << "};\n";
  }

  const StandIns& stand_ins_;
  llvm::raw_ostream& out_;
  int constants_ = 0, templates_ = 0;
};

}  // namespace

std::string header_for(const StandIns& stand_ins) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "#pragma clang system_header\n";
  for (const std::string& name : stand_ins.headers)
    out << "#if __has_include(" << name << ")\n#include " << name << "\n#endif\n";
  if (stand_ins.scopes.empty() && stand_ins.macros.empty()) return text;
  out << "extern int weir_number;\n#define WEIR_PASTE(a, b) a##b\n#define WEIR_JOIN(a, b) WEIR_PASTE(a, b)\n";
  Writer writer(stand_ins, out);
  stand_ins.is_cxx ? writer.write_cxx() : writer.write_c();
  for (const auto& [name, macro] : stand_ins.macros) out << "#define " << name << macro.text << "\n";
  return text;
}

}  // namespace weir::frontend
