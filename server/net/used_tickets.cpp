#include "server/net/used_tickets.hpp"

#include <utility>

#include "shared/core/secret.hpp"

namespace redoubt::net {

void UsedTickets::forget_expired(Date now) {
  while (!by_expiry_.empty() && by_expiry_.begin()->first <= now) {
    digests_.erase(by_expiry_.begin()->second);
    by_expiry_.erase(by_expiry_.begin());
  }
}

bool UsedTickets::contains(const Ticket& ticket) const {
  return digests_.contains(digest_of(ticket.id));
}

void UsedTickets::spend(const Ticket& ticket, std::function<void()> done) {
  const UsedTicket used{digest_of(ticket.id), ticket.expiry};
  restore(used);
  save_ ? save_(used, std::move(done)) : done();
}

void UsedTickets::restore(const UsedTicket& ticket) {
  const auto [digest, is_new] = digests_.insert(ticket.digest);
  if (is_new) by_expiry_.emplace(ticket.expiry, digest);
}

}  // namespace redoubt::net
