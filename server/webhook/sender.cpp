#include "server/webhook/sender.hpp"

#include <fmt/format.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <thread>
#include <utility>

#include "server/webhook/signature.hpp"

namespace redoubt::webhook {
namespace {

constexpr std::chrono::seconds kAnswerTimeout{15};
constexpr std::size_t kMaxAnswerBytes = std::size_t{1024} * 1024;

client::HttpRequest signed_request(const Target& target, Message message) {
  const std::string signature = sign(target.key, message.id, message.unix_s, message.body);
  return {.method = "POST",
          .path = target.address.path_and_query,
          .body = std::move(message.body),
          .headers = {{"User-Agent", "Redoubt"},
                      {"webhook-id", message.id},
                      {"webhook-timestamp", std::to_string(message.unix_s)},
                      {"webhook-signature", signature}},
          .timeout = kAnswerTimeout,
          .max_answer_bytes = kMaxAnswerBytes};
}

Result<> check_delivery(const client::Url& server, const Result<client::HttpResponse>& response) {
  if (!response) return fail(response.error());
  if (response->status / 100 == 2) return {};
  return fail(server.text(), fmt::format("it answered HTTP {}", response->status));
}

}  // namespace

struct Sender::Parts {
  explicit Parts(Target where) : target(std::move(where)) {}

  const Target target;
  boost::asio::io_context io{1};
  std::jthread thread{[this] {
    const auto until_stopped = boost::asio::make_work_guard(io);
    io.run();
  }};
};

Sender::Sender(Target target) : parts_(std::make_unique<Parts>(std::move(target))) {}

Sender::~Sender() { stop(); }

void Sender::send(Message message, Sent sent) {
  Parts& parts = *parts_;
  boost::asio::post(parts.io, [&parts, request = signed_request(parts.target, std::move(message)),
                               sent = std::move(sent)] {
    const client::Url& server = parts.target.address.server;
    client::fetch(parts.io, server, request,
                  [&server, sent](const auto& answer) { sent(check_delivery(server, answer)); });
  });
}

void Sender::stop() {
  parts_->io.stop();
  if (parts_->thread.joinable()) parts_->thread.join();
}

}  // namespace redoubt::webhook
