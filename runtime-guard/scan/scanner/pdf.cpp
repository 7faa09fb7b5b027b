// PDF, read by qpdf. Every object is visited, whether or not a page refers to it.
#include <qpdf/Pipeline.hh>
#include <qpdf/QPDF.hh>

#include "runtime-guard/scan/scanner/elements.hpp"
#include "runtime-guard/scan/scanner/formats.hpp"

namespace weir::scan {
namespace {

using Object = QPDFObjectHandle;

/// Gathers a stream while the file's allowance lasts.
class Gatherer : public Pipeline {
 public:
  explicit Gatherer(Inspection& inspection) : Pipeline("scan", nullptr), inspection_(inspection) {}
  void write(const unsigned char* data, std::size_t size) override {
    inspection_.spend_bytes(size);
    content.append(reinterpret_cast<const char*>(data), size);
  }
  void finish() override {}

  std::string content;

 private:
  Inspection& inspection_;
};

std::optional<std::string> content_of(const Item& item, Object stream) {
  Gatherer gatherer(item.inspection);
  bool decoded = false;
  const bool read = stream.pipeStreamData(&gatherer, &decoded, 0, qpdf_dl_specialized, true);
  return read && (decoded || stream.getDict().getKey("/Filter").isNull()) ? std::optional(std::move(gatherer.content))
                                                                          : std::nullopt;
}

std::string text_of(Object object) {
  return object.isString() ? object.getUTF8Value() : object.isName() ? object.getName() : "";
}

std::string file_name_of(Object file) {
  if (!file.isDictionary()) return text_of(file);
  return text_of(file.getKey(file.hasKey("/UF") ? "/UF" : "/F"));
}

/// Manuals link to each other by plain file names.
bool is_neighbouring_pdf(const Object& file) {
  const std::string name = lowered(file_name_of(file));
  return name.ends_with(".pdf") && !contains_any(name, {":", "\\"}) && !name.starts_with('/');
}

/// Of an action that needs no click, only a jump within the document is harmless.
void inspect_automatic(const Item& item, Object action) {
  if (!action.isDictionary()) return;
  const std::string type = text_of(action.getKey("/S"));
  if (action.hasKey("/Next") || is_one_of(type, {"/URI", "/GoToR"}) || text_of(action.getKey("/N")) == "/Print") {
    item.flag(Hazard::pdf_action, "it starts a " + type + " action without a click");
  }
}

void inspect_attachments(const Item& item, Object file) {
  for (auto& [key, stream] : file.getKey("/EF").ditems()) {
    if (!stream.isStream()) continue;
    const auto content = content_of(item, stream);
    std::set<std::string> names = {text_of(file.getKey("/F")), text_of(file.getKey("/UF"))};
    if (names.size() > 1) names.erase("");
    for (const std::string& name : names) {
      const Item attachment =
          item.part(name.empty() ? "attachment" : name, name, content ? std::string_view(*content) : "");
      inspect_member_path(attachment, name);
      content ? inspect(attachment) : attachment.flag(Hazard::uninspectable, "it cannot be decoded");
    }
  }
}

void inspect_dictionary(const Item& item, Object dictionary) {
  const std::string type = text_of(dictionary.getKey("/S"));
  if (is_one_of(type, {"/JavaScript", "/Launch", "/SubmitForm", "/ImportData", "/GoToE", "/RichMediaExecute",
                       "/Rendition"}) ||
      (type == "/GoToR" && !is_neighbouring_pdf(dictionary.getKey("/F")))) {
    item.flag(Hazard::pdf_action, "it has a " + type + " action");
  }
  for (auto [key, value] : dictionary.getDictAsMap()) {
    if (value.isNull()) continue;
    if (is_one_of(key, {"/JS", "/XFA", "/RichMediaContent", "/OnInstantiate"})) {
      item.flag(Hazard::pdf_action, "it has a script or an active form under " + key);
    } else if (key == "/URI") {
      const std::string url = text_of(value);
      const std::string reason = url.starts_with("\\\\") ? "a network share" : why_active_url(item, url);
      if (!reason.empty()) item.flag(Hazard::pdf_action, "it links to " + reason);
    } else if (key == "/OpenAction") {
      inspect_automatic(item, value);
    } else if (key == "/AA" && value.isDictionary()) {
      for (auto& [event, action] : value.ditems()) inspect_automatic(item, action);
    } else if (key == "/EF" && value.isDictionary()) {
      inspect_attachments(item, dictionary);
    } else if (key == "/FontMatrix" && value.isArray()) {
      // PDF.js has pasted these numbers into code.
      for (auto& number : value.aitems()) {
        if (number.isString()) item.flag(Hazard::pdf_action, "a font has text in place of a number");
      }
    } else if (key == "/Contents") {
      for (Object& stream : value.isArray() ? value.getArrayAsVector() : std::vector{value}) {
        if (stream.isStream()) inspect_credentials(item, content_of(item, stream).value_or(""));
      }
    }
  }
}

/// qpdf bounds how deep direct objects nest.
void inspect_object(const Item& item, Object object) {
  if (object.isStream()) object = object.getDict();
  if (object.isString()) inspect_credentials(item, object.getUTF8Value());
  if (object.isDictionary()) {
    inspect_dictionary(item, object);
    for (auto& [key, value] : object.getDictAsMap()) {
      if (!value.isIndirect()) inspect_object(item, value);
    }
  } else if (object.isArray()) {
    for (auto& value : object.getArrayAsVector()) {
      if (!value.isIndirect()) inspect_object(item, value);
    }
  }
}

/// Each viewer repairs a damaged file in its own way, and may find objects that qpdf did not.
bool may_hide_actions(std::string_view data) {
  for (std::size_t at = 0; (at = data.find('/', at)) != npos; ++at) {
    const std::string_view name =
        data.substr(at, skip_while(data, at + 1, [](char c) { return is_alnum(c) || c == '#'; }) - at);
    const bool disguised = name.size() > 4 && contains_any(name, {"#4", "#5", "#6", "#7"});
    if (disguised || is_one_of(name, {"/JavaScript", "/Launch", "/SubmitForm", "/ImportData", "/GoToE", "/GoToR",
                                      "/XFA", "/ObjStm", "/EmbeddedFile"}))
      return true;
  }
  return false;
}

}  // namespace

bool inspect_pdf(const Item& item) {
  // Viewers look for the header in the first kilobyte, and some do without it.
  const std::size_t header = item.data.substr(0, 1029).find("%PDF-");
  const bool claimed = header == 0 || (item.is_named({"pdf"}) && (header != npos || contains(item.data, " obj")));
  if (!claimed && (header == npos || !contains(item.data, "/Root"))) return false;
  try {
    QPDF pdf;
    pdf.setSuppressWarnings(true);
    pdf.processMemoryFile("PDF", item.data.data(), item.data.size());
    inspect_object(item, pdf.getTrailer());
    for (const Object& object : pdf.getAllObjects()) inspect_object(item, object);
    if (claimed && pdf.anyWarnings() && may_hide_actions(item.data)) {
      item.flag(Hazard::uninspectable, "it is a damaged PDF, in which a viewer may find more than the scan did");
    }
  } catch (const Exploded&) {
    throw;
  } catch (const std::exception& error) {
    if (claimed) item.flag(Hazard::uninspectable, std::string("it is damaged or needs a password: ") + error.what());
  }
  return claimed;
}

}  // namespace weir::scan
