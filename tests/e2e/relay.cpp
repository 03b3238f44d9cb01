#include "tests/e2e/relay.hpp"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>
#include <thread>
#include <utility>
#include <vector>

namespace redoubt::e2e {
namespace {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using Code = boost::system::error_code;

std::string certify(SSL_CTX* context, const std::string& names) {
  const std::shared_ptr<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"),
                                      EVP_PKEY_free);
  const std::shared_ptr<X509> owner(X509_new(), X509_free);
  X509* certificate = owner.get();
  X509_set_version(certificate, X509_VERSION_3);
  X509_gmtime_adj(X509_getm_notBefore(certificate), -3600);
  X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "O", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>("Relay"), -1, -1, 0);
  X509_set_issuer_name(certificate, X509_get_subject_name(certificate));
  const std::shared_ptr<X509_EXTENSION> alternatives(
      X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, names.c_str()),
      X509_EXTENSION_free);
  X509_add_ext(certificate, alternatives.get(), -1);
  X509_set_pubkey(certificate, key.get());
  X509_sign(certificate, key.get(), nullptr);
  SSL_CTX_use_certificate(context, certificate);
  SSL_CTX_use_PrivateKey(context, key.get());

  const std::shared_ptr<BIO> pem(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_X509(pem.get(), certificate);
  char* text = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(pem.get(), &text));
  return {text, size};
}

// Holds the server's bytes back until a frame is whole.
class Framer {
 public:
  std::string pass(std::string_view bytes, const RelayPlan& plan) {
    held_ += bytes;
    if (!upgraded_) {
      const std::size_t head_end = held_.find("\r\n\r\n");
      if (!plan.tamper || !std::string_view("HTTP/1.1 101").starts_with(held_.substr(0, 12)))
        return std::exchange(held_, "");
      if (head_end == std::string::npos) return "";
      upgraded_ = true;
      const std::string head = take(head_end + 4);
      return head + pass("", plan);
    }
    std::string passed;
    while (held_.size() >= 2) {
      const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(held_[at]); };
      const std::size_t header = byte(1) < 126 ? 2 : byte(1) == 126 ? 4 : 10;
      if (held_.size() < header) break;
      std::size_t size = header == 2 ? byte(1) : 0;
      for (std::size_t at = 2; at < header; ++at) size = (size << 8U) | byte(at);
      if (held_.size() < header + size) break;
      const bool is_whole_and_binary = byte(0) == 0x82;
      passed += take(header);
      const std::string payload = take(size);
      std::vector<std::uint8_t> aligned(payload.begin(), payload.end());
      if (is_whole_and_binary) plan.tamper(aligned);
      passed.append(aligned.begin(), aligned.end());
    }
    return passed;
  }

 private:
  std::string take(std::size_t count) {
    std::string front = held_.substr(0, count);
    held_.erase(0, count);
    return front;
  }

  std::string held_;
  bool upgraded_ = false;
};

// One caller. It lasts as long as either direction does.
class Link : public std::enable_shared_from_this<Link> {
 public:
  Link(Tcp::socket caller, asio::ssl::context& tls, const RelayPlan& plan)
      : plan_(plan), server_(caller.get_executor()), caller_(std::move(caller), tls) {}

  void start() {
    Code code;
    std::ignore = server_.connect({asio::ip::address_v4::loopback(), plan_.server_port}, code);
    if (code) return;
    if (plan_.certified_names.empty()) {
      join(caller_.next_layer());
      return;
    }
    caller_.async_handshake(asio::ssl::stream_base::server,
                            [self = shared_from_this()](Code failed) {
                              if (!failed) self->join(self->caller_);
                            });
  }

 private:
  struct Lane {
    std::array<char, 16'384> read{};
    std::string writing;
  };

  template <class Caller>
  void join(Caller& caller) {
    pump(caller, server_, up_);
    pump(server_, caller, down_);
  }

  template <class From, class To>
  void pump(From& from, To& to, Lane& lane) {
    from.async_read_some(asio::buffer(lane.read), [&, this, self = shared_from_this()](
                                                      Code ended, std::size_t count) {
      if (ended) {
        std::ignore = to.lowest_layer().shutdown(Tcp::socket::shutdown_send, ended);
        return;
      }
      const std::string_view bytes(lane.read.data(), count);
      lane.writing = &lane == &down_ ? framer_.pass(bytes, plan_) : std::string(bytes);
      if (const std::size_t line_end = bytes.find("\r\n");
          plan_.names_itself && line_end != bytes.npos && !std::exchange(named_, true))
        lane.writing.insert(line_end, "\r\nVia: 1.1 relay");
      asio::async_write(to, asio::buffer(lane.writing), [&, self](Code failed, std::size_t) {
        if (!failed) self->pump(from, to, lane);
      });
    });
  }

  const RelayPlan& plan_;
  Tcp::socket server_;
  asio::ssl::stream<Tcp::socket> caller_;
  Lane up_;
  Lane down_;
  Framer framer_;
  bool named_ = false;
};

}  // namespace

struct Relay::Parts {
  void accept() {
    acceptor.async_accept([this](Code code, Tcp::socket caller) {
      if (!code) std::make_shared<Link>(std::move(caller), tls, plan)->start();
      accept();
    });
  }

  RelayPlan plan;
  asio::ssl::context tls{asio::ssl::context::tls_server};
  std::string certificate;
  asio::io_context io;
  Tcp::acceptor acceptor{io, {asio::ip::address_v4::loopback(), 0}};
  std::string port = std::to_string(acceptor.local_endpoint().port());
  std::thread thread;
};

Relay::Relay(RelayPlan plan) : parts_(std::make_unique<Parts>()) {
  if (!plan.certified_names.empty())
    parts_->certificate = certify(parts_->tls.native_handle(), plan.certified_names);
  parts_->plan = std::move(plan);
  parts_->accept();
  parts_->thread = std::thread([this] { parts_->io.run(); });
}

Relay::~Relay() {
  parts_->io.stop();
  parts_->thread.join();
}

std::string Relay::port() const { return parts_->port; }
const std::string& Relay::certificate() const { return parts_->certificate; }

}  // namespace redoubt::e2e
