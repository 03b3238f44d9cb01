// The single-use tickets that have been spent. Each is remembered until it expires.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "server/net/ticket.hpp"

namespace redoubt::net {

struct UsedTicket {
  std::string digest;  // of the ticket id, so that entries have a fixed size
  Date expiry;
};

// Calls `done` once, on any thread, when the ticket has been stored or that has failed.
using SaveUsedTicket = std::function<void(const UsedTicket& ticket, std::function<void()> done)>;

// Only the I/O thread touches it.
class UsedTickets {
 public:
  void forget_expired(Date now);
  [[nodiscard]] bool contains(const Ticket& ticket) const;
  [[nodiscard]] std::size_t size() const { return digests_.size(); }

  // Remembers the ticket at once, and calls `done` when it has been stored.
  void spend(const Ticket& ticket, std::function<void()> done);
  // Loads a ticket that an earlier run stored.
  void restore(const UsedTicket& ticket);
  // Without this, tickets are kept only in memory.
  void store_with(SaveUsedTicket save) { save_ = std::move(save); }

 private:
  std::set<std::string> digests_;
  std::multimap<Date, std::set<std::string>::iterator> by_expiry_;
  SaveUsedTicket save_;
};

}  // namespace redoubt::net
