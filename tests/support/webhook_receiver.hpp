// An HTTP server on loopback that keeps what is posted to it.
#pragma once

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "shared/core/text.hpp"

namespace redoubt {

class WebhookReceiver {
 public:
  static constexpr int kNeverAnswers = 0;

  struct Post {
    std::string head;
    std::string body;

    // The name is in lower case. Empty if the header is absent.
    [[nodiscard]] std::string header(const std::string& name) const {
      const std::size_t found = lower_case(head).find("\r\n" + name + ": ");
      if (found == std::string::npos) return "";
      const std::size_t start = found + name.size() + 4;
      return head.substr(start, head.find('\r', start) - start);
    }
  };

  WebhookReceiver() {
    accept();
    thread_ = std::jthread([this] { io_.run(); });
  }
  WebhookReceiver(const WebhookReceiver&) = delete;
  WebhookReceiver& operator=(const WebhookReceiver&) = delete;
  ~WebhookReceiver() { io_.stop(); }

  [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }
  void answer_with(int status) { status_ = status; }
  [[nodiscard]] std::vector<Post> posts() const {
    const std::scoped_lock lock(mutex_);
    return posts_;
  }

 private:
  using Tcp = boost::asio::ip::tcp;

  void accept() {
    acceptor_.async_accept([this](const boost::system::error_code& error, Tcp::socket socket) {
      if (!error) serve(std::move(socket));
      accept();
    });
  }

  void serve(Tcp::socket socket) {
    namespace asio = boost::asio;
    boost::system::error_code error;
    std::string text;
    const std::size_t head_size =
        asio::read_until(socket, asio::dynamic_buffer(text), "\r\n\r\n", error);
    if (error) return;
    Post post{text.substr(0, head_size), text.substr(head_size)};
    const std::size_t missing = std::stoul(post.header("content-length")) - post.body.size();
    asio::read(socket, asio::dynamic_buffer(post.body), asio::transfer_exactly(missing), error);
    if (error) return;

    const std::scoped_lock lock(mutex_);
    posts_.push_back(std::move(post));
    if (status_ == kNeverAnswers) return unanswered_.push_back(std::move(socket));
    const std::string answer =
        "HTTP/1.1 " + std::to_string(status_) + " Whatever\r\nContent-Length: 0\r\n\r\n";
    asio::write(socket, asio::buffer(answer), error);
  }

  boost::asio::io_context io_;
  Tcp::acceptor acceptor_{io_, {boost::asio::ip::address_v4::loopback(), 0}};
  std::uint16_t port_ = acceptor_.local_endpoint().port();
  std::atomic<int> status_ = 204;
  std::vector<Tcp::socket> unanswered_;
  mutable std::mutex mutex_;
  std::vector<Post> posts_;
  std::jthread thread_;
};

}  // namespace redoubt
