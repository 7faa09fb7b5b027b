// A zip describes each member twice: in its directory, and before the member's data. Readers differ on which they
// believe, and libarchive shows only one view, so both must tell the same story. Offsets are from PKWARE's APPNOTE.
#include <vector>

#include "runtime-guard/scan/scanner/formats.hpp"

namespace weir::scan {
namespace {

constexpr std::size_t end_record_size = 22;
constexpr std::uint64_t see_zip64 = 0xffffffff;
constexpr std::uint64_t max_descriptor_size = 24;

std::string_view extra_field(std::string_view extras, std::uint64_t id) {
  while (extras.size() >= 4) {
    const std::size_t size = little_endian(extras, 2, 2);
    if (little_endian(extras, 0, 2) == id) return slice(extras, 4, size);
    extras = slice(extras, 4 + size);
  }
  return "";
}

struct Extent {
  std::uint64_t begin, end;
  auto operator<=>(const Extent&) const = default;
};

/// Takes one record off `directory`. Returns where the member lies, unless its own header contradicts the record.
std::optional<Extent> next_member(const Item& item, std::string_view zip, std::string_view& directory) {
  const std::string_view record = directory;
  const std::string_view name = slice(record, 46, little_endian(record, 28, 2));
  const std::string_view extras = slice(record, 46 + name.size(), little_endian(record, 30, 2));
  directory = slice(record, 46 + name.size() + extras.size() + little_endian(record, 32, 2));

  std::string_view wide = extra_field(extras, 1);
  const auto field = [&](std::size_t at) {
    std::uint64_t value = little_endian(record, at, 4);
    if (value == see_zip64) {
      value = little_endian(wide, 0, 8);
      wide = slice(wide, 8);
    }
    return value;
  };
  field(24);
  const std::uint64_t packed_size = field(20);
  const std::uint64_t offset = field(42);

  const std::string_view local = slice(zip, offset);
  const std::string_view local_name = slice(local, 30, little_endian(local, 26, 2));
  const std::string_view local_extras = slice(local, 30 + local_name.size(), little_endian(local, 28, 2));
  const std::uint64_t local_size = little_endian(local, 18, 4);
  const bool size_follows = (little_endian(local, 6, 2) & 8U) != 0;
  const std::string_view unicode_name = slice(extra_field(extras, 0x7075), 5);
  if (!record.starts_with("PK\1\2") || !local.starts_with("PK\3\4") || local_name != name ||
      unicode_name != slice(extra_field(local_extras, 0x7075), 5) || slice(local, 8, 2) != slice(record, 10, 2) ||
      packed_size > zip.size() || (!size_follows && local_size != see_zip64 && local_size != packed_size)) {
    return std::nullopt;
  }
  // libarchive reports the Unicode name, which other readers ignore.
  if (!unicode_name.empty() && unicode_name != name) {
    const Item plain = item.part(name, name, "");
    inspect_member_path(plain, name);
    inspect_auto_run_name(plain);
    if (plain.extension() != item.part(name, unicode_name, "").extension()) return std::nullopt;
  }
  return Extent{offset, offset + 30 + name.size() + local_extras.size() + packed_size};
}

}  // namespace

std::optional<ZipLayout> inspect_zip_layout(const Item& item) {
  const std::string_view data = item.data;
  std::size_t end = npos;
  const std::size_t tail = data.size() - std::min<std::size_t>(data.size(), 0x10000 + end_record_size);
  for (std::size_t at = tail; (at = data.find("PK\5\6", at)) != npos; ++at) end = at;
  if (end == npos || data.size() - end < end_record_size) return std::nullopt;

  const std::size_t comment_end = end + end_record_size + little_endian(data, end + 20, 2);
  std::uint64_t size = little_endian(data, end + 12, 4);
  std::uint64_t offset = little_endian(data, end + 16, 4);
  if (end >= 76 && data.substr(end - 20).starts_with("PK\6\7") && data.substr(end - 76).starts_with("PK\6\6")) {
    end -= 76;
    size = little_endian(data, end + 40, 8);
    offset = little_endian(data, end + 48, 8);
  }
  if (size > end) return std::nullopt;
  std::string_view directory = data.substr(end - size, size);
  if (!directory.starts_with("PK\1\2") && end != 0) return std::nullopt;

  const std::size_t start = end - size - offset;
  const auto refuse = [&](Hazard hazard, std::string_view reason) {
    item.flag(hazard, reason);
    item.flag(Hazard::uninspectable, "zip readers would disagree about its members");
    return ZipLayout{};
  };
  if (offset > end - size) return refuse(Hazard::uninspectable, "its directory is not where it says");
  // A reader that streams would unpack the archive in front instead.
  if (start > 0 && data.starts_with("PK\3\4")) return refuse(Hazard::uninspectable, "it is two zip archives in a row");
  std::vector<Extent> extents;
  while (!directory.empty()) {
    const auto extent = next_member(item, data.substr(start), directory);
    if (!extent) return refuse(Hazard::uninspectable, "its directory contradicts a member's own header");
    extents.push_back(*extent);
  }
  const std::size_t members = extents.size();
  std::sort(extents.begin(), extents.end());
  extents.push_back({offset, offset});
  std::uint64_t covered = data.starts_with("PK\3\4") ? 0 : extents[0].begin;
  for (const Extent& extent : extents) {
    if (extent.begin < covered) return refuse(Hazard::bomb, "its members overlap");
    if (extent.begin > covered + max_descriptor_size) {
      return refuse(Hazard::uninspectable, "it holds data that its directory does not list");
    }
    covered = extent.end;
  }
  return ZipLayout{data.substr(start, comment_end - start), members};
}

}  // namespace weir::scan
