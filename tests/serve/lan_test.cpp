#include "server/serve/lan.hpp"

#include <gmock/gmock.h>

#include "tests/support/scratch_folder.hpp"

namespace redoubt::serve {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(Lan, AMachinesAddressesAreOfferedIfItListensOnEveryNetwork) {
  const Lan lan = describe_lan({"0.0.0.0", 7777}, {"192.0.2.7"}, false, "");
  EXPECT_THAT(lan.urls, ElementsAre("http://192.0.2.7:7777/"));
  EXPECT_THAT(lan.advice, ElementsAre(HasSubstr(lan.urls.at(0))));
  EXPECT_THAT(describe_lan({"127.0.0.1", 7777}, {"192.0.2.7"}, false, "").advice, IsEmpty());
}

TEST(Lan, AContainersAddressIsNeverOffered) {
  const Lan lan = describe_lan({"0.0.0.0", 7777}, {"172.17.0.2"}, true, "");
  EXPECT_THAT(lan.urls, IsEmpty());
  EXPECT_THAT(lan.advice, ElementsAre(AllOf(HasSubstr("PUBLIC_URL"), Not(HasSubstr("172.17")))));
  EXPECT_THAT(describe_lan({"0.0.0.0", 7777}, {"172.17.0.2"}, true, "https://a.example/").advice,
              ElementsAre("friends can open https://a.example/"));
}

TEST(Lan, AContainerIsKnownByItsRuntimesFileOrVariable) {
  const ScratchFolder machine;
  EXPECT_FALSE(is_in_container({}, machine.path()));
  EXPECT_FALSE(is_in_container({{"container", "lxc"}}, machine.path()));
  EXPECT_TRUE(is_in_container({{"container", "oci"}}, machine.path()));
  EXPECT_TRUE(is_in_container({{"KUBERNETES_SERVICE_HOST", "192.0.2.1"}}, machine.path()));
  for (const char* marker : {".dockerenv", "run/.containerenv"}) {
    const ScratchFolder root;
    root.write(marker, "");
    EXPECT_TRUE(is_in_container({}, root.path())) << marker;
  }
}

}  // namespace
}  // namespace redoubt::serve
