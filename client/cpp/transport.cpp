#include "client/cpp/transport.hpp"

#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>

#include "client/cpp/slow_link.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"

namespace redoubt::client {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;

struct Authorities {
  Authorities() {
    SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
    context.set_verify_mode(asio::ssl::verify_peer);
  }

  asio::ssl::context context{asio::ssl::context::tls_client};
};

namespace {

const Trust& system_trust() {
  static const Trust kTrust = [] {
    Trust trust = std::make_shared<Authorities>();
    SSL_CTX_set_default_verify_paths(trust->context.native_handle());
    return trust;
  }();
  return kTrust;
}

}  // namespace

Result<Trust> read_trust(const std::filesystem::path& pem_file) {
  const Result<std::string> bytes = read_file(pem_file, 4 * kMebibyte);
  if (!bytes) return fail(bytes.error());
  const std::string text = clean_text(*bytes);
  Trust trust = std::make_shared<Authorities>();
  boost::system::error_code code;
  std::ignore = trust->context.add_certificate_authority(asio::buffer(text), code);
  if (!code && text.find("CERTIFICATE-----") != std::string::npos) return trust;
  return fail(pem_file.string(), "no certificate can be read from it", "give a file in PEM format");
}

struct Transport::Tls {
  Tls(Socket& socket, Authorities& authorities) : stream(socket, authorities.context) {}

  asio::ssl::stream<Socket&> stream;
};

Transport::Transport(asio::io_context& io) : resolver_(io), socket_(io) {}

Transport::~Transport() = default;

void Transport::connect(Destination destination, Connected connected) {
  if (destination.link.is_set()) {
    slow_link_ = std::make_shared<SlowLink>(get_executor().context(), destination.link);
    slow_link_->connect(std::move(destination), std::move(connected));
    return;
  }
  destination_ = std::move(destination);
  Code not_a_number;
  const auto number = asio::ip::make_address(destination_.host, not_a_number);
  if (!not_a_number) {
    untried_.emplace_back(number, destination_.port);
    connect_next(std::move(connected));
    return;
  }
  resolver_.async_resolve(
      destination_.host, std::to_string(destination_.port),
      [this, connected = std::move(connected)](Code code, const auto& endpoints) {
        if (code || closed_ || endpoints.empty()) {
          connected(Error{"", "cannot find the host: " + code.message()});
          return;
        }
        untried_.assign(endpoints.begin(), endpoints.end());
        connect_next(connected);
      });
}

void Transport::connect_next(Connected connected) {
  const Tcp::endpoint endpoint = untried_.front();
  untried_.pop_front();
  // If the socket cannot be opened, connecting tries again and says why.
  Code ignored;
  std::ignore = socket_.close(ignored);
  std::ignore = socket_.open(endpoint.protocol(), ignored);
  std::ignore = socket_.set_option(Tcp::no_delay(true), ignored);
  if (const int bytes = destination_.receive_buffer_bytes; bytes > 0)
    std::ignore = socket_.set_option(Socket::receive_buffer_size(bytes), ignored);

  socket_.async_connect(endpoint, [this, connected = std::move(connected)](Code code) {
    if (code && !closed_ && !untried_.empty()) {
      connect_next(connected);
    } else if (code) {
      connected(
          Error{"", "cannot connect: " + code.message(), "check that a server is listening there"});
    } else if (destination_.secure) {
      shake_hands(connected);
    } else {
      connected(std::nullopt);
    }
  });
}

void Transport::shake_hands(Connected connected) {
  tls_ = std::make_unique<Tls>(socket_, destination_.trust ? *destination_.trust : *system_trust());
  SSL* const session = tls_->stream.native_handle();
  const char* const host = destination_.host.c_str();
  // A number is checked against the certificate's addresses, and is never sent as a name.
  const bool is_checked =
      X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host) == 1 ||
      (SSL_set1_host(session, host) == 1 && SSL_set_tlsext_host_name(session, host) == 1);
  if (!is_checked) {
    connected(Error{"", "no certificate can name that host"});
    return;
  }
  tls_->stream.async_handshake(
      asio::ssl::stream_base::client, [session, connected = std::move(connected)](Code code) {
        if (const auto verdict = SSL_get_verify_result(session); verdict != X509_V_OK) {
          connected(Error{
              "",
              std::string("its certificate is refused: ") + X509_verify_cert_error_string(verdict),
              "check that it is for this host, and that its authority is trusted"});
        } else if (code) {
          connected(Error{"", "the TLS handshake failed: " + code.message(),
                          "check that the server speaks https there"});
        } else {
          connected(std::nullopt);
        }
      });
}

void Transport::close() {
  closed_ = true;
  if (slow_link_) slow_link_->close();
  resolver_.cancel();
  Code ignored;
  std::ignore = socket_.close(ignored);
}

void Transport::read_layer(asio::mutable_buffer buffer, Transferred done) {
  if (slow_link_) {
    slow_link_->read(buffer, std::move(done));
  } else {
    tls_->stream.async_read_some(buffer, std::move(done));
  }
}

void Transport::write_layer(Transferred done) {
  if (slow_link_) {
    slow_link_->write(record_, std::move(done));
  } else {
    tls_->stream.async_write_some(asio::const_buffer(record_.data(), record_.size()),
                                  std::move(done));
  }
}

void Transport::drain(const Transferred& done) {
  discarded_.resize(kRecordBytes);
  read_layer(asio::buffer(discarded_), [this, done](Code code, std::size_t /*bytes*/) {
    const bool has_ended = code == asio::error::eof || code == asio::ssl::error::stream_truncated;
    code ? done(has_ended ? Code() : code, 0) : drain(done);
  });
}

}  // namespace redoubt::client
