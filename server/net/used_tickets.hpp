// The single-use tickets that this server has seen spent. Each is remembered until it expires.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "server/net/ticket.hpp"

namespace redoubt::net {

struct UsedTicket {
  std::string digest;  // of the ticket id, so that entries have a fixed size
  Date expiry;
};

enum class Spending : std::uint8_t {
  first,
  repeated,  // another server of the cluster spent it first
  unknown,   // the cluster's database is away, and the ticket stays unspent
};

// Called once, on any thread.
using Spent = std::function<void(Spending spending)>;
using SaveUsedTicket = std::function<void(const UsedTicket& ticket, Spent done)>;

// Only the I/O thread calls it.
class UsedTickets {
 public:
  void forget_expired(Date now);
  [[nodiscard]] bool contains(const Ticket& ticket) const;
  [[nodiscard]] std::size_t size() const;

  // Remembers the ticket at once, and calls `done` when the store has answered.
  void spend(const Ticket& ticket, Spent done);
  // Loads a ticket that an earlier run stored.
  void restore(const UsedTicket& ticket);
  // Without this, tickets are kept only in memory.
  void store_with(SaveUsedTicket save) { save_ = std::move(save); }

 private:
  void forget(const UsedTicket& ticket);

  mutable std::mutex mutex_;  // since the store's thread calls forget()
  std::set<std::string> digests_;
  std::multimap<Date, std::set<std::string>::iterator> by_expiry_;
  SaveUsedTicket save_;
};

}  // namespace redoubt::net
