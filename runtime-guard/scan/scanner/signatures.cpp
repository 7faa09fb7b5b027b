// Formats that are known by their first bytes or their name alone.
#include "runtime-guard/scan/scanner/formats.hpp"

namespace weir::scan {
namespace {

using namespace std::string_view_literals;

std::string_view kind_of_program(std::string_view data) {
  if (data.starts_with("\177ELF")) return "an ELF program or library";
  if (data.starts_with("MZ") && contains(data.substr(0, 64), "\0"sv)) return "a Windows or DOS program";
  if (starts_with_any(data, {"\xfe\xed\xfa\xce", "\xfe\xed\xfa\xcf", "\xce\xfa\xed\xfe", "\xcf\xfa\xed\xfe"})) {
    return "a Mach-O program";
  }
  if (data.starts_with("\xca\xfe\xba\xbe")) return "a Java class or Mach-O program";
  if (data.starts_with("\0asm"sv)) return "a WebAssembly module";
  if (data.starts_with("dex\n0")) return "Android bytecode";
  if (data.starts_with("\x1bLua")) return "Lua bytecode";
  if (slice(data, 2).starts_with("\r\n") && little_endian(data, 4, 4) < 4 && data.size() > 16) return "Python bytecode";
  if (data.starts_with("L\0\0\0\x01\x14\x02\0"sv)) return "a Windows shortcut";
  if (data.starts_with("\xed\xab\xee\xdb")) return "an RPM package";
  if (data.starts_with("\xef\xbb\xbf")) data.remove_prefix(3);
  // Rust's `#![attribute]` is no interpreter line.
  if (data.starts_with("#!") && !data.starts_with("#![")) return "a script with an interpreter line";
  if (starts_like(data, "@echo off")) return "a Windows batch file";
  return "";
}

const Words run_when_opened = {
    "appimage", "application", "appref-ms", "bash",       "bat", "chm",       "cmd",
    "com",      "command",     "cpl",       "dll",        "exe", "hta",       "jar",
    "jnlp",     "jse",         "ksh",       "library-ms", "lnk", "msc",       "msi",
    "msp",      "pif",         "ps1",       "psm1",       "pyc", "pyw",       "pyz",
    "reg",      "scf",         "scpt",      "scr",        "sct", "search-ms", "settingcontent-ms",
    "sh",       "url",         "vbe",       "vbs",        "wsf", "wsh",       "xll",
    "zsh"};

/// The name as a compound file's directory spells it.
std::string widened(std::string_view name) {
  std::string wide;
  for (const char c : name) wide += {c, '\0'};
  return wide;
}

bool is_safetensors(std::string_view data) {
  return slice(data, 8).starts_with('{') && little_endian(data, 0, 8) <= data.size() - 8;
}

}  // namespace

bool inspect_program(const Item& item) {
  const std::string_view kind = kind_of_program(item.data);
  if (!kind.empty()) item.flag(Hazard::executable, kind);
  // A file called example.com is far likelier to be about a site than to be for DOS.
  const bool site = item.extension() == "com" && item.data.find('\0') == npos;
  if (item.is_named(run_when_opened) && !site) {
    item.flag(Hazard::executable, "a ." + std::string(item.extension()) + " file runs when it is opened");
  }
  return !kind.empty();
}

bool inspect_compound_document(const Item& item) {
  if (item.leaf() == "vbaproject.bin") item.flag(Hazard::macro, "it holds a VBA project");
  if (!item.data.starts_with("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")) return false;
  const auto has_stream = [&](std::string_view name) { return contains(item.data, widened(name)); };
  if (has_stream("_VBA_PROJECT")) item.flag(Hazard::macro, "it holds a VBA project");
  if (has_stream("Ole10Native")) item.flag(Hazard::macro, "it holds an embedded file");
  item.flag(Hazard::uninspectable, has_stream("EncryptedPackage")
                                       ? "it is an encrypted Office document"
                                       : "it is in Office's old binary format; save it as .xlsx, .docx or .pptx");
  return true;
}

bool is_inert_binary(const Item& item) {
  const std::string_view data = item.data;
  const Words images = {"\x89PNG\r\n\x1a\n",
                        "\xff\xd8\xff",
                        "GIF87a",
                        "GIF89a",
                        "II*\0"sv,
                        "MM\0*"sv,
                        "II+\0"sv,
                        "\0\0\1\0"sv,
                        "\0\0\2\0"sv,
                        "icns",
                        "qoif",
                        "\xff\x0a",
                        "\x76\x2f\x31\x01",
                        "P4\n",
                        "P5\n",
                        "P6\n",
                        "P5 ",
                        "P6 ",
                        "VCLMTF",
                        "\xd7\xcd\xc6\x9a"};
  const Words sound_and_video = {"ID3",  "\xff\xfb", "\xff\xf3", "\xff\xf2",        "\xff\xf1",
                                 "OggS", "fLaC",     "MThd",     "\x1a\x45\xdf\xa3"};
  const Words fonts = {"\0\1\0\0\0"sv, "OTTO", "ttcf", "wOFF", "wOF2"};
  const Words tables = {"SQLite format 3\0"sv, "PAR1", "ARROW1", "\x93NUMPY", "\xde\x12\x04\x95", "TZif"};
  if (starts_with_any(data, images) || starts_with_any(data, sound_and_video) || starts_with_any(data, fonts) ||
      starts_with_any(data, tables)) {
    return true;
  }
  if (data.starts_with("RIFF")) return is_one_of(slice(data, 8, 4), {"WEBP", "WAVE", "AVI "});
  if (data.starts_with("FORM")) return is_one_of(slice(data, 8, 4), {"AIFF", "AIFC"});
  if (data.starts_with("BM")) return little_endian(data, 2, 4) == data.size();
  const bool iso_media = is_one_of(slice(data, 4, 4), {"ftyp", "jP  ", "JXL "});
  const bool metafile = data.starts_with("\1\0\0\0"sv) && slice(data, 40, 4) == " EMF";
  // Parts that office programs write for their own use, with no signature.
  const bool office_part = item.depth > 0 && (contains(item.name, "/printersettings/printersettings") ||
                                              item.is_named({"odttf", "fntdata"}) || item.name == "layout-cache");
  return iso_media || metafile || office_part || is_safetensors(data);
}

}  // namespace weir::scan
