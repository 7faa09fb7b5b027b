#include "weir/address.hpp"

#include "tests/runtime-guard/mappers/support.hpp"

namespace weir::test {
namespace {

TEST(Address, Classes) {
  using enum AddressClass;
  const std::vector<std::pair<AddressClass, std::vector<const char*>>> table = {
      {global, {"1.2.3.4", "172.15.255.255", "172.32.0.0", "100.128.0.0", "2600::1", "64:ff9b::1.2.3.4"}},
      {loopback, {"127.0.0.1", "127.255.0.9", "::1", "[::1]", "::ffff:127.0.0.1", "2002:7f00:1::"}},
      {private_use, {"10.0.0.1", "172.16.0.0", "172.31.255.255", "192.168.1.1", "100.64.0.1", "fd00::1"}},
      {link_local, {"169.254.1.1", "fe80::1", "febf::1", "64:ff9b::169.254.1.1"}},
      {multicast, {"224.0.0.1", "ff02::1"}},
      {reserved, {"0.0.0.0", "::", "255.255.255.255", "198.19.0.1", "::127.0.0.1", "2001::1", "fec0::1"}}};
  for (const auto& [kind, texts] : table) {
    for (const char* text : texts) EXPECT_EQ(classify(Address::parse(text).value()), kind) << text;
  }
}

TEST(NetworkPolicy, MatchesWholeOrigins) {
  const NetworkPolicy policy({"https://a.test", "https://*.b.test:8443"});
  EXPECT_TRUE(policy.check_origin("https", "A.test.", 443));
  EXPECT_TRUE(policy.check_origin("https", "x.y.b.test", 8443));
  EXPECT_FALSE(policy.check_origin("http", "a.test", 443));
  EXPECT_FALSE(policy.check_origin("https", "a.test", 444));
  for (const char* host : {"b.test", "xb.test", "x.b.test.c", "c/.b.test"}) {
    EXPECT_FALSE(policy.check_origin("https", host, 8443)) << host;
  }
  EXPECT_FALSE(NetworkPolicy(std::vector<std::string>()).check_origin("https", "a.test", 443));
  for (const char* origin : {"a.test", "ftp://a.test", "https://a.test/x", "https://u@a.test", "https://*a.test"}) {
    EXPECT_EQ(rule_on_declaring<NetworkPolicy>(std::vector<std::string>{origin}), "declaration") << origin;
  }
}

TEST(NetworkPolicy, DeniesLocalAddressesUnlessNamed) {
  const NetworkPolicy policy({"https://*", "http://127.0.0.1:81"}, {"10.1.0.0/16"});
  const auto allows = [&](const char* text, int port) {
    return policy.check_address(*Address::parse(text), port).ok();
  };
  EXPECT_TRUE(allows("1.2.3.4", 443));
  EXPECT_TRUE(allows("127.0.0.1", 81));
  EXPECT_TRUE(allows("10.1.2.3", 443));
  EXPECT_FALSE(allows("127.0.0.1", 443));
  EXPECT_FALSE(allows("10.2.0.0", 443));
}

}  // namespace
}  // namespace weir::test
