#include <gmock/gmock.h>

#include <random>

#include "tests/runtime-guard/scan/samples.hpp"
#include "tests/support/scratch_dir.hpp"

namespace weir::test {
namespace {

const Member plain{"docs/a.csv", "a,b\n1,-2\n"};
const Member active{"docs/b.csv", "a,b\n1,=1+1\n"};

TEST(Archives, AreOpenedWhateverTheirName) {
  std::vector<Sample> samples;
  for (const char* format : {"zip", "pax", "gnutar", "v7tar", "7zip", "newc", "iso9660"}) {
    samples.push_back({format, pack({plain, active}, format), "formula"});
    samples.push_back({format, pack({{"docs", "", S_IFDIR | 0755}, plain}, format)});
  }
  for (const char* filter : {"gzip", "bzip2", "xz", "lzma", "lzip", "zstd", "lz4", "compress"}) {
    samples.push_back({filter, pack({active}, "pax", filter), "formula"});
    samples.push_back({filter, pack({plain}, "pax", filter)});
  }
  samples.push_back({"a.zip", pack({plain}, "zip", nullptr, "zip64")});
  samples.push_back({"a.zip", pack({})});
  samples.push_back({"a.a", pack({{"b.csv", "=1+1"}}, "arbsd"), "formula"});
  samples.push_back({"a.gz", compress("")});
  samples.push_back({"a.png", png() + pack({active}), "formula"});
  samples.push_back({"a.tar", pack({plain}, "pax") + pack({active}, "pax"), "formula"});
  expect_verdicts(samples);
}

TEST(Archives, FlagMembersThatEscapeOrAreNotFiles) {
  const auto tar = [](const Member& member) { return pack({plain, member}, "pax"); };
  expect_verdicts({{"a.zip", pack({{"../a.txt", ""}}), "traversal"},
                   {"a.zip", pack({{"a\\..\\..\\a.txt", ""}}), "traversal"},
                   {"a.tar", tar({"/tmp/a.txt", ""}), "traversal"},
                   {"a.tar", tar({"C:/a.txt", ""}), "traversal"},
                   {"a.tar", tar({"./a..b/c...txt", ""})},
                   {"a.tar", tar({"l", "/canary", S_IFLNK | 0777}), "link"},
                   {"a.zip", pack({{"l", "/canary", S_IFLNK | 0777}}), "link"},
                   {"a.tar", tar({"null", "", S_IFCHR | 0666}), "device"},
                   {"a.tar", tar({"a.txt", "", S_IFREG | 04644}), "set-id"},
                   {"a.tar", tar({"p/.git/config", ""}), "auto-run"}});
}

TEST(Archives, StopExplosions) {
  std::string nested = pack({plain});
  for (int depth = 0; depth < 5; ++depth) nested = pack({{"inner.zip", nested}});
  std::string deeper = nested;
  for (int depth = 0; depth < 8; ++depth) deeper = pack({{"inner.zip", deeper}});
  const std::string megabyte(1U << 20U, 'a');
  const std::vector<Member> copies(20, {"a.gz", compress(megabyte)});
  expect_verdicts({{"a.zip", nested},
                   {"a.zip", deeper, "bomb uninspectable"},
                   {"a.gz", compress(megabyte)},
                   {"a.gz", compress(std::string(20U << 20U, 'a')), "bomb uninspectable"},
                   {"a.zip", pack(copies), "bomb uninspectable"}});
}

TEST(Archives, HoldBackWhatCannotBeReadOneWay) {
  const std::string zip = pack({{"aa/a.txt", "first"}}, "zip", nullptr, "compression=store");
  std::string directory_lies = zip;
  directory_lies.replace(zip.rfind("aa/"), 3, "../");
  const std::string gzip = compress(std::string(999, 'a'));
  expect_verdicts({{"a.zip", zip},
                   {"a.zip", directory_lies, "uninspectable"},
                   {"a.gz", compress(gzip), "uninspectable"},
                   {"a.zip", replaced(zip, "first", "other"), "uninspectable"},
                   {"a.zip", zip.substr(0, zip.size() - 30), "uninspectable"},
                   {"a.zip", pack({active}) + zip, "uninspectable"},
                   {"a.zip", pack({plain}, "zip", nullptr, "encryption=zipcrypt"), "uninspectable"},
                   {"a.gz", gzip.substr(0, gzip.size() - 12), "uninspectable"}});
}

TEST(Archives, NameTheMemberAtEachLevel) {
  const ScratchDir dir;
  const auto path = dir.write("a.tgz", pack({{"in.zip", pack({active})}}, "pax", "gzip"));
  const ScanReport report = scan_paths({path}, run_unconfined).value();
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(to_string(report.findings[0]), path.string() + "!in.zip!docs/b.csv: formula: row 2 has the formula '=1+1'");
}

TEST(Archives, EveryDamagedCopyGetsOneVerdict) {
  const std::vector<Member> members = {plain, {"a.html", "<a href='data:,x'><!--<script>-->"}, {"a.xml", "<a b='c'/>"}};
  const ScratchDir dir;
  std::mt19937 random(4);  // NOLINT(bugprone-random-generator-seed)
  std::size_t count = 0;
  for (const char* format : {"zip", "pax", "7zip", "newc"}) {
    const std::string whole = pack(members, format);
    for (int round = 0; round < 100; ++round) {
      std::string damaged = whole;
      for (int i = 0; i < 3; ++i) damaged[random() % damaged.size()] = static_cast<char>(random());
      dir.write(std::to_string(count++), damaged);
    }
  }
  const ScanReport report = scan_paths({dir.path()}, run_unconfined).value();
  std::set<std::string> held;
  for (const ScanFinding& finding : report.findings) held.insert(finding.path);
  EXPECT_EQ(held.size() + report.passed.size(), count);
}

}  // namespace
}  // namespace weir::test
