#include "server/net/quotas.hpp"

#include <tuple>

namespace redoubt::net {
namespace {

// Every bucket is full again by then, so forgetting the address changes nothing.
constexpr std::chrono::minutes kMemory{1};

TokenBucket per_minute(double count) { return {count, count / 60}; }

}  // namespace

std::optional<Lease> Quotas::lease_connection(const Peer& peer) {
  return lease(connections_, limits_.connections_per_address, Limit::connections_per_address, peer);
}

std::optional<Lease> Quotas::lease_client(const Peer& peer) {
  return lease(clients_, limits_.clients_per_address, Limit::clients_per_address, peer);
}

bool Quotas::take_request(const Peer& peer, Clock::time_point now) {
  return peer.is_exempt_from_quotas() ||
         counting_refusal(rates_of(peer, now).requests.take(now), Limit::requests);
}

bool Quotas::take_new_match(const Peer& peer, Clock::time_point now) {
  return peer.is_exempt_from_quotas() ||
         counting_refusal(rates_of(peer, now).new_matches.take(now), Limit::new_matches);
}

bool Quotas::may_try_password(const Peer& peer, Clock::time_point now) {
  return peer.is_exempt_from_quotas() ||
         counting_refusal(rates_of(peer, now).wrong_passwords.has_token(now),
                          Limit::wrong_passwords);
}

void Quotas::note_wrong_password(const Peer& peer, Clock::time_point now) {
  if (!peer.is_exempt_from_quotas()) std::ignore = rates_of(peer, now).wrong_passwords.take(now);
}

std::size_t Quotas::entries() const {
  return connections_.size() + clients_.size() + rates_by_network_.size();
}

std::optional<Lease> Quotas::lease(Usage& usage, std::size_t most, Limit limit, const Peer& peer) {
  if (peer.is_exempt_from_quotas()) return Lease();
  const auto entry = usage.try_emplace(peer.network).first;
  ++entry->second;
  Lease held(nullptr, [&usage, entry](std::nullptr_t) {
    if (--entry->second == 0) usage.erase(entry);
  });
  if (!counting_refusal(entry->second <= most, limit)) return std::nullopt;
  return held;
}

// The table is swept as it is used, so an idle server has no timer to wake for.
Quotas::Rates& Quotas::rates_of(const Peer& peer, Clock::time_point now) {
  while (!rates_.empty() && now - rates_.front().last_seen >= kMemory) forget_oldest();

  if (const auto known = rates_by_network_.find(peer.network); known != rates_by_network_.end()) {
    known->second->last_seen = now;
    rates_.splice(rates_.end(), rates_, known->second);
    return rates_.back();
  }
  // Refusing newcomers instead would let whoever has many addresses shut everyone out.
  if (!counting_refusal(rates_.size() < limits_.addresses, Limit::addresses)) forget_oldest();
  rates_by_network_[peer.network] = rates_.insert(
      rates_.end(),
      {peer.network, now,
       TokenBucket(limits_.requests_per_second * kBurstSeconds, limits_.requests_per_second),
       per_minute(limits_.new_matches_per_minute), per_minute(limits_.wrong_passwords_per_minute)});
  return rates_.back();
}

void Quotas::forget_oldest() {
  rates_by_network_.erase(rates_.front().network);
  rates_.pop_front();
}

bool Quotas::counting_refusal(bool allowed, Limit limit) {
  if (!allowed) hits_.add(limit);
  return allowed;
}

}  // namespace redoubt::net
