#include "server/net/used_tickets.hpp"

#include <algorithm>
#include <utility>

#include "shared/core/secret.hpp"

namespace redoubt::net {

void UsedTickets::forget_expired(Date now) {
  const std::scoped_lock lock(mutex_);
  while (!by_expiry_.empty() && by_expiry_.begin()->first <= now) {
    digests_.erase(by_expiry_.begin()->second);
    by_expiry_.erase(by_expiry_.begin());
  }
}

bool UsedTickets::contains(const Ticket& ticket) const {
  const std::scoped_lock lock(mutex_);
  return digests_.contains(digest_of(ticket.id));
}

std::size_t UsedTickets::size() const {
  const std::scoped_lock lock(mutex_);
  return digests_.size();
}

void UsedTickets::spend(const Ticket& ticket, Spent done) {
  const UsedTicket used{digest_of(ticket.id), ticket.expiry};
  restore(used);
  if (!save_) return done(Spending::first);
  save_(used, [this, used, done = std::move(done)](Spending spending) {
    if (spending == Spending::unknown) forget(used);
    done(spending);
  });
}

void UsedTickets::restore(const UsedTicket& ticket) {
  const std::scoped_lock lock(mutex_);
  const auto [digest, is_new] = digests_.insert(ticket.digest);
  if (is_new) by_expiry_.emplace(ticket.expiry, digest);
}

void UsedTickets::forget(const UsedTicket& ticket) {
  const std::scoped_lock lock(mutex_);
  const auto [first, last] = by_expiry_.equal_range(ticket.expiry);
  const auto found =
      std::find_if(first, last, [&](const auto& entry) { return *entry.second == ticket.digest; });
  if (found == last) return;
  digests_.erase(found->second);
  by_expiry_.erase(found);
}

}  // namespace redoubt::net
