// A webhook's URL, secret and signature.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/webhook/signature.hpp"
#include "server/webhook/target.hpp"

namespace redoubt::webhook {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Webhook, TheSignatureIsThatOfTheStandardsOwnExample) {
  const std::string key = parse_secret("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw").value();
  EXPECT_EQ(sign(key, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, R"({"test": 2432232314})"),
            "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=");
}

TEST(Webhook, ASecretIsBase64AfterItsPrefixAndOtherwiseItsOwnKey) {
  const std::string zeros = "whsec_" + std::string(32, 'A');
  EXPECT_EQ(parse_secret(zeros + "YQ==").value(), std::string(24, '\0') + "a");
  EXPECT_EQ(parse_secret(zeros + "YWI").value(), std::string(24, '\0') + "ab");
  EXPECT_EQ(parse_secret("correct horse battery").value(), "correct horse battery");
  for (const std::string& secret : {zeros.substr(0, 34), zeros + "Y!==", zeros + "=AAA",
                                    zeros + " AAA", zeros + std::string(56, 'A')}) {
    ASSERT_FALSE(parse_secret(secret)) << secret;
    EXPECT_THAT(parse_secret(secret).error().message(), Not(HasSubstr("AAA")));
  }
}

TEST(Webhook, AUrlKeepsItsPathAndQueryAndNoErrorQuotesIt) {
  const Address address = parse_address("https://Example.org/hook/?key=hunter2#top").value();
  EXPECT_EQ(address.server.text(), "https://example.org:443");
  EXPECT_EQ(address.path_and_query, "/hook/?key=hunter2");
  EXPECT_EQ(parse_address("http://[::1]:8?a=/").value().path_and_query, "/?a=/");
  EXPECT_EQ(parse_address("http://localhost").value().path_and_query, "/");
  for (const char* url : {"example.org/hunter2", "ftp://example.org/hunter2", "http:///hunter2",
                          "https://me:hunter2@example.org/", "http://example.org:0/hunter2",
                          "http://example.org/hunter2 x", "http://example.org/hunter2\u00e9"}) {
    ASSERT_FALSE(parse_address(url)) << url;
    EXPECT_THAT(parse_address(url).error().message(), Not(HasSubstr("hunter2")));
  }
}

}  // namespace
}  // namespace redoubt::webhook
