// Archives and compressed files, one layer at a time, so that every layer is counted and judged like any other file.
#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "runtime-guard/scan/entry.hpp"
#include "runtime-guard/scan/scanner/formats.hpp"

namespace weir::scan {
namespace {

using namespace std::string_view_literals;
using Reader = std::unique_ptr<archive, decltype(&archive_read_free)>;
using Support = int (*)(archive*);

struct Signature {
  std::size_t at;
  std::string_view bytes;
  Support support;
};

constexpr auto compressions = std::to_array<Signature>({
    {0, "\x1f\x8b", archive_read_support_filter_gzip},
    {0, "\x1f\x9d", archive_read_support_filter_compress},
    {4, "1AY&SY", archive_read_support_filter_bzip2},
    {0, "\3757zXZ\0"sv, archive_read_support_filter_xz},
    {0, "]\0\0"sv, archive_read_support_filter_lzma},
    {0, "LZIP\1", archive_read_support_filter_lzip},
    {0, "\x28\xb5\x2f\xfd", archive_read_support_filter_zstd},
    {0, "\x04\x22\x4d\x18", archive_read_support_filter_lz4},
});

constexpr auto containers = std::to_array<Signature>({
    {257, "ustar\0"sv, archive_read_support_format_tar},
    {257, "ustar  \0"sv, archive_read_support_format_tar},
    {0, "7z\xbc\xaf\x27\x1c", archive_read_support_format_7zip},
    {0, "!<arch>\n", archive_read_support_format_ar},
    {0, "Rar!\x1a\x07\0"sv, archive_read_support_format_rar},
    {0, "Rar!\x1a\x07\x01", archive_read_support_format_rar5},
    {0, "MSCF\0\0\0\0"sv, archive_read_support_format_cab},
    {0, "07070", archive_read_support_format_cpio},
    {32768, "\1CD001", archive_read_support_format_iso9660},
});

/// The oldest tar has no signature, only a checksum, and can start with the signature of anything else.
bool has_tar_checksum(std::string_view data) {
  if (data.size() < 512 || data.substr(0, 512).find('\0') == npos) return false;
  long sum = 8L * ' ';
  long signed_sum = sum;
  for (std::size_t i = 0; i < 512; ++i) {
    if (i >= 148 && i < 156) continue;
    sum += static_cast<unsigned char>(data[i]);
    signed_sum += static_cast<signed char>(data[i]);
  }
  const long stated = std::strtol(std::string(data.substr(148, 8)).c_str(), nullptr, 8);
  return stated != 0 && (stated == sum || stated == signed_sum);
}

void flag_damage(const Item& item, archive* reader) {
  const char* cause = archive_error_string(reader);
  item.flag(Hazard::uninspectable,
            std::string("it cannot be unpacked: ") + (cause != nullptr ? cause : "it is damaged"));
}

/// Null, with a finding, if it cannot be opened.
Reader open(const Item& item, std::string_view data, std::initializer_list<Support> supports) {
  Reader reader(archive_read_new(), archive_read_free);
  if (!reader) throw std::bad_alloc();
  // A warning means that libarchive would start another program to do it.
  bool ready =
      std::all_of(supports.begin(), supports.end(), [&](Support add) { return add(reader.get()) == ARCHIVE_OK; });
  // `tar --ignore-zeros` reads on past the end mark. libarchive would hide a zip's __MACOSX members in their twins.
  archive_read_set_format_option(reader.get(), "tar", "read_concatenated_archives", "1");
  archive_read_set_format_option(reader.get(), "zip", "mac-ext", nullptr);
  ready = ready && archive_read_open_memory(reader.get(), data.data(), data.size()) == ARCHIVE_OK;
  if (!ready) {
    flag_damage(item, reader.get());
    reader.reset();
  }
  return reader;
}

/// Sizes in headers can lie, so what is counted is what comes out. Returns false, with a finding, on damage.
bool unpack(const Item& item, archive* reader, std::string& content) {
  content.clear();
  std::array<char, 1U << 16U> block;
  la_ssize_t count = 0;
  while ((count = archive_read_data(reader, block.data(), block.size())) > 0) {
    item.inspection.spend_bytes(count);
    content.append(block.data(), count);
  }
  if (count < 0) flag_damage(item, reader);
  return count == 0;
}

void inspect_compressed(const Item& item, Support filter) {
  const Reader reader =
      open(item, item.data, {filter, archive_read_support_format_raw, archive_read_support_format_empty});
  if (!reader) return;
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(reader.get(), &entry);
  if (archive_filter_count(reader.get()) < 2 || status < ARCHIVE_OK) return flag_damage(item, reader.get());
  // libarchive peels off every layer of one kind at once, so those in between would go unseen.
  if (archive_filter_count(reader.get()) > 2) return item.flag(Hazard::uninspectable, "it is compressed twice over");
  std::string content;
  if (status == ARCHIVE_EOF || !unpack(item, reader.get(), content)) return;

  std::string name = item.name;
  if (item.is_named({"svgz"})) {
    name.pop_back();
  } else if (item.is_named({"gz", "z", "bz2", "xz", "lzma", "lz", "zst", "lz4"})) {
    name.resize(name.rfind('.'));
  }
  inspect(item.part("", name, content));
  // `gunzip -N` and 7-Zip restore the name that is stored inside.
  const char* stored = archive_entry_pathname(entry);
  if (stored != nullptr && stored != "data"sv && comparable_name(stored) != after_last(name, '/')) {
    const Item renamed = item.part(stored, stored, content);
    inspect_member_path(renamed, stored);
    inspect(renamed);
  }
}

bool escapes(std::string_view path) {
  std::string slashed(path);
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  bool found = slashed.starts_with('/') || (path.size() > 1 && is_letter(path[0]) && path[1] == ':');
  for_each_piece(slashed, '/', [&](std::string_view piece) { found = found || trimmed(piece) == ".."; });
  return found;
}

void inspect_member(const Item& item, archive* reader, archive_entry* entry, std::string& content) {
  const char* path = archive_entry_pathname(entry);
  if (path == nullptr) return item.flag(Hazard::uninspectable, "a member's name cannot be read");
  // The symbol tables of a static library.
  if ((archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_AR && is_one_of(path, {"/", "//"})) return;
  Item member = item.part(path, path, "");
  // Some formats record no type.
  member.mode = archive_entry_mode(entry) | (archive_entry_filetype(entry) == 0 ? AE_IFREG : 0);
  inspect_member_path(member, path);
  if (archive_entry_hardlink(entry) != nullptr) {
    member.flag(Hazard::link, "a hard link to " + excerpt(archive_entry_hardlink(entry)));
  } else if (const auto objection = check_mode(member.mode)) {
    member.flag(objection->hazard, objection->reason);
  }
  const char* attribute = nullptr;
  const void* value = nullptr;
  std::size_t size = 0;
  for (archive_entry_xattr_reset(entry); archive_entry_xattr_next(entry, &attribute, &value, &size) == ARCHIVE_OK;) {
    if (attribute == "security.capability"sv) member.flag(Hazard::set_id, "it would be given capabilities");
  }
  if (archive_entry_is_encrypted(entry) != 0) return member.flag(Hazard::uninspectable, "it is encrypted");
  if (!unpack(member, reader, content)) return;
  // Readers differ on whether a folder that has content is a file.
  if ((member.mode & AE_IFMT) != AE_IFREG && content.empty()) return;
  member.data = content;
  inspect(member);
}

/// Returns the number of members. Clears `zip` on meeting it as a member, which it then need not be judged as again.
std::size_t inspect_container(const Item& item, std::string_view data, Support format,
                              std::string_view* zip = nullptr) {
  const Reader reader = open(item, data, {format});
  std::string content;
  for (std::size_t members = 0; reader; ++members) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader.get(), &entry);
    if (status == ARCHIVE_EOF) return members;
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
      flag_damage(item, reader.get());
      return members;
    }
    inspect_member(item, reader.get(), entry, content);
    if (zip != nullptr && content == *zip) *zip = {};
  }
  return 0;
}

}  // namespace

void inspect_member_path(const Item& member, std::string_view path) {
  if (escapes(path)) member.flag(Hazard::traversal, "it would be unpacked outside the folder");
  for_each_piece(path, '/', [&](std::string_view piece) {
    if (const auto objection = check_name(piece)) member.flag(objection->hazard, objection->reason);
  });
}

bool inspect_archive(const Item& item) {
  const std::string_view data = item.data;
  const auto matches = [&](const Signature& signature) {
    return slice(data, signature.at).starts_with(signature.bytes);
  };
  bool found = false;
  for (const Signature& signature : compressions) {
    if (!matches(signature)) continue;
    inspect_compressed(item, signature.support);
    found = true;
  }
  const auto layout = inspect_zip_layout(item);
  std::string_view zip = layout ? layout->bytes : "";
  bool tar = has_tar_checksum(data);
  for (const Signature& signature : containers) {
    // Text can start with the digits of cpio.
    if (!matches(signature) || (signature.bytes == "07070" && data.find('\0') == npos)) continue;
    if (signature.support == archive_read_support_format_tar) {
      tar = true;
    } else {
      inspect_container(item, data, signature.support, &zip);
      found = true;
    }
  }
  if (tar) inspect_container(item, data, archive_read_support_format_tar, &zip);

  const bool starts_as_zip = starts_with_any(data, {"PK\3\4", "PK\5\6"});
  if (layout) {
    if (layout->members > 0 && !zip.empty() &&
        inspect_container(item, zip, archive_read_support_format_zip_seekable) != layout->members) {
      item.flag(Hazard::uninspectable, "not all of the members that its directory lists can be read");
    }
  } else if (starts_as_zip) {
    item.flag(Hazard::uninspectable, "it is a zip archive without a directory; it may be cut short");
  }
  return found || tar || starts_as_zip;
}

}  // namespace weir::scan
