// XML, read by Expat. No handler loads an external entity, so nothing is ever fetched.
#include <expat.h>

#include <memory>

#include "runtime-guard/scan/scanner/formats.hpp"
#include "runtime-guard/scan/scanner/office.hpp"

namespace weir::scan {
namespace {

/// Expat refuses a namespace that holds its separator.
constexpr char separator = '\1';

/// A document type that its readers have built in, or a local file, which takes an entity to misuse.
bool is_ordinary_dtd(std::string_view address) {
  if (contains_any(address, {"?", "%", "\\"})) return false;
  if (!contains(address, ":") && !contains(address, "//")) return address.ends_with(".dtd");
  if (!starts_with_any(address, {"http://", "https://"})) return address.starts_with("urn:fontconfig:");
  std::string_view host = address.substr(address.find("//") + 2);
  host = host.substr(0, host.find('/'));
  if (host.starts_with("www.")) host.remove_prefix(4);
  return is_one_of(host, {"w3.org", "apple.com", "oasis-open.org", "docbook.org", "freedesktop.org", "java.sun.com",
                          "dtd.nlm.nih.gov", "jats.nlm.nih.gov", "ncbi.nlm.nih.gov", "cobertura.sourceforge.net",
                          "testng.org", "checkstyle.org", "mybatis.org", "hibernate.org", "musicxml.org"});
}

class XmlReader {
 public:
  XmlReader(const Item& item, bool recoded)
      : item_(item),
        office_(item),
        parser_(XML_ParserCreateNS(recoded ? "UTF-8" : nullptr, separator), XML_ParserFree) {
    XML_Parser parser = parser_.get();
    if (parser == nullptr) throw std::bad_alloc();
    XML_SetUserData(parser, this);
    XML_SetElementHandler(parser, call<&XmlReader::start>, call<&XmlReader::end>);
    XML_SetCharacterDataHandler(parser, call<&XmlReader::text>);
    XML_SetProcessingInstructionHandler(parser, call<&XmlReader::instruction>);
    XML_SetStartDoctypeDeclHandler(parser, call<&XmlReader::doctype>);
    XML_SetEntityDeclHandler(parser, call<&XmlReader::entity>);
    XML_SetUnknownEncodingHandler(parser, single_byte_encoding, nullptr);
  }

  XmlOutcome read(std::string_view text) {
    XML_Parser parser = parser_.get();
    const bool parsed = XML_Parse(parser, text.data(), static_cast<int>(text.size()), XML_TRUE) == XML_STATUS_OK;
    if (thrown_) std::rethrow_exception(thrown_);
    if (parsed) return {"", root_};
    const XML_Error error = XML_GetErrorCode(parser);
    if (error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) item_.flag(Hazard::xml_entity, "its entities explode");
    return {std::string(XML_ErrorString(error)) + " on line " + std::to_string(XML_GetCurrentLineNumber(parser)),
            root_};
  }

  std::size_t prolog_size() const { return prolog_size_; }

 private:
  /// Keeps exceptions out of Expat's C frames.
  template <auto method, class... Arguments>
  static void call(void* data, Arguments... arguments) {
    auto& self = *static_cast<XmlReader*>(data);
    try {
      if (!self.thrown_) (self.*method)(arguments...);
    } catch (...) {
      self.thrown_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  /// All markup is ASCII, so for these it does not matter which letter each high byte stands for.
  static int single_byte_encoding(void* /*data*/, const XML_Char* name, XML_Encoding* encoding) {
    for (int byte = 0; byte < 256; ++byte) encoding->map[byte] = byte < 128 ? byte : 0x4e00 + byte;
    return starts_with_any(lowered(name),
                           {"windows-125", "cp125", "iso-8859-", "iso8859", "latin", "koi8-", "ascii", "utf8"})
               ? XML_STATUS_OK
               : XML_STATUS_ERROR;
  }

  void start(const XML_Char* name, const XML_Char** attributes) {
    const std::string_view full = name;
    const std::string_view local = after_last(full, separator);
    element_.name = lowered(local);
    element_.space = full.substr(0, local.size() == full.size() ? 0 : full.size() - local.size() - 1);
    element_.attributes.clear();
    for (; *attributes != nullptr; attributes += 2) {
      element_.attributes.push_back({lowered(after_last(attributes[0], separator)), attributes[1]});
    }
    if (root_.empty()) {
      root_ = element_.name;
      prolog_size_ = XML_GetCurrentByteIndex(parser_.get());
    }
    office_.start(element_);

    const std::string_view space = element_.space;
    if (space.starts_with("http://www.w3.org/")) {
      if (contains_any(space, {"/svg", "/xhtml", "/MathML", "/xml-events"})) {
        if (const std::string reason = why_active(item_, element_); !reason.empty())
          item_.flag(Hazard::script, "it has " + reason);
      }
      if (space.ends_with("/XInclude") && element_.name == "include") {
        item_.flag(Hazard::xml_entity, "it includes " + excerpt(element_["href"]));
      }
      if (space.ends_with("/XSL/Transform")) item_.flag(Hazard::script, "it is an XSLT program");
    }
    if (element_.name == "java" && element_["class"] == "java.beans.XMLDecoder") {
      item_.flag(Hazard::pickle, "serialised Java objects");
    }
  }

  void end(const XML_Char* /*name*/) { office_.end(); }

  void text(const XML_Char* piece, int size) { office_.text({piece, static_cast<std::size_t>(size)}); }

  void instruction(const XML_Char* target, const XML_Char* data) {
    const std::string_view rest = data;
    const bool css =
        contains_any(rest, {"type=\"text/css\"", "type='text/css'"}) && rest.find("type") == rest.rfind("type");
    if (std::string_view(target) == "xml-stylesheet" && !css)
      item_.flag(Hazard::script, "it asks for an XSLT program to be run");
  }

  void doctype(const XML_Char* /*name*/, const XML_Char* address, const XML_Char* /*public_id*/, int /*has_subset*/) {
    if (address != nullptr && !is_one_of(address, {"", "about:legacy-compat"}) && !is_ordinary_dtd(address)) {
      item_.flag(Hazard::xml_entity, "its document type is loaded from " + excerpt(address));
    }
  }

  void entity(const XML_Char* name, int is_parameter, const XML_Char* value, int size, const XML_Char* /*base*/,
              const XML_Char* address, const XML_Char* /*public_id*/, const XML_Char* /*notation*/) {
    // Drawing programs declare short constants, such as namespaces, which are harmless.
    const std::string subject = "the entity " + excerpt(name);
    if (address != nullptr) {
      item_.flag(Hazard::xml_entity, subject + " reads " + excerpt(address));
    } else if (is_parameter != 0) {
      item_.flag(Hazard::xml_entity, subject + " can rewrite the document type");
    } else if (size > 1024 || contains_any({value, static_cast<std::size_t>(size)}, {"&", "<"})) {
      item_.flag(Hazard::xml_entity, subject + " is large, or holds markup or other entities");
    }
  }

  const Item& item_;
  OfficeReader office_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_;
  Element element_;
  std::string root_;
  std::size_t prolog_size_ = npos;

  std::exception_ptr thrown_;
};

/// Expat reports no declaration after an undefined parameter entity, or in a file that is only a DTD. Others read on.
void inspect_declarations(const Item& item, std::string_view text) {
  for (std::size_t at = 0; (at = text.find("<!ENTITY", at)) != npos;) {
    const std::size_t end = std::min(text.find_first_of("\"'>", at), text.size());
    const std::string_view head = text.substr(at, end - at);
    if (contains_any(head, {"SYSTEM", "PUBLIC", "%"}))
      item.flag(Hazard::xml_entity, "it declares an external or parameter entity");
    at = end;
  }
}

}  // namespace

XmlOutcome inspect_xml(const Item& item, std::string_view text, bool recoded) {
  XmlReader reader(item, recoded);
  XmlOutcome outcome = reader.read(text);
  inspect_declarations(item, text.substr(0, reader.prolog_size()));
  return outcome;
}

}  // namespace weir::scan
