// Access checks for the play listener: guests, passwords, tickets and allowed origins.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/net/http.hpp"
#include "server/net/quotas.hpp"
#include "server/net/ticket.hpp"

namespace redoubt::net {

inline constexpr std::size_t kMaxPasswordBytes = 256;

// Returns the ban message if the network or account is banned. Either argument may be empty.
using BanCheck = std::function<std::optional<std::string>(const std::string& network,
                                                          const std::string& account)>;

// With neither secret set, guests are admitted. With both set, either is enough.
struct Access {
  std::string password;
  std::string ticket_secret;
  // Sites besides this one whose pages may play here, as WebUrl::origin() gives them, or "*" for
  // all.
  std::vector<std::string> origins;
  // Names besides IP addresses and localhost, as parse_host_pattern() gives them.
  std::vector<std::string> hosts;
  TicketRules tickets;
  BanCheck banned;  // empty if nobody is
  std::function<Date()> today = [] {
    return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  };

  // "open", "password", "ticket" or "either"
  [[nodiscard]] std::string_view kind() const;
};

// Counts of denied requests, by cause.
struct Denials {
  std::uint64_t origin = 0;
  std::uint64_t password = 0;
  std::uint64_t ticket = 0;
  std::uint64_t host = 0;
  std::uint64_t ban = 0;
};

struct AuthError {
  enum class Reason : std::uint8_t {
    password_required,
    wrong_password,
    ticket_required,
    bad_ticket,
    too_many_guesses
  };

  Reason reason{};
  std::string message;
};

// Only the I/O thread touches it.
class AccessControl {
 public:
  AccessControl(const Access& access, Quotas& quotas, Denials& denials)
      : access_(access), quotas_(quotas), denials_(denials) {}

  // The checks that every play listener request must pass before it is routed or upgraded to a
  // WebSocket. Fills in the request's account, and decides whether the service token applies.
  [[nodiscard]] std::optional<Problem> screen(Request& request);
  // A guest or a client with the password gets a blank ticket.
  [[nodiscard]] tl::expected<Ticket, AuthError> admit(std::string_view password,
                                                      std::string_view ticket, const Peer& peer,
                                                      Clock::time_point now);
  // Returns the ban message, if the peer or account is banned.
  [[nodiscard]] std::optional<std::string> ban_on(const Peer& peer, const std::string& account);

 private:
  [[nodiscard]] std::optional<Problem> check_site(const Request& request);
  // Empty unless the request has a valid ticket.
  [[nodiscard]] std::string account_shown(const Request& request) const;
  [[nodiscard]] bool is_from_our_page(const Request& request) const;
  [[nodiscard]] std::optional<Problem> authorize(Request& request);

  const Access& access_;
  Quotas& quotas_;
  Denials& denials_;
};

}  // namespace redoubt::net
