// Per-address connection counts and rate limits. Only the I/O thread touches it.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "server/net/http.hpp"
#include "server/net/limits.hpp"
#include "server/net/token_bucket.hpp"

namespace redoubt::net {

// One unit of an address's quota. Destroying it returns the unit.
using Lease = std::shared_ptr<void>;

// Every refusal is counted in `hits`. An exempt peer is never refused, and never recorded.
class Quotas {
 public:
  Quotas(const Limits& limits, LimitHits& hits) : limits_(limits), hits_(hits) {}
  Quotas(const Quotas&) = delete;
  Quotas& operator=(const Quotas&) = delete;

  // Returns nullopt if the address is at its limit. No lease may outlive this object.
  [[nodiscard]] std::optional<Lease> lease_connection(const Peer& peer);
  [[nodiscard]] std::optional<Lease> lease_client(const Peer& peer);

  [[nodiscard]] bool take_request(const Peer& peer, Clock::time_point now);
  [[nodiscard]] bool take_new_match(const Peer& peer, Clock::time_point now);
  // Ask before comparing a password, or the right one would stand out among the refusals.
  [[nodiscard]] bool may_try_password(const Peer& peer, Clock::time_point now);
  void note_wrong_password(const Peer& peer, Clock::time_point now);

  // The total number of entries in all tables.
  [[nodiscard]] std::size_t entries() const;

 private:
  using Usage = std::map<std::string, std::size_t>;  // holds no zero

  struct Rates {
    std::string network;
    Clock::time_point last_seen;
    TokenBucket requests;
    TokenBucket new_matches;
    TokenBucket wrong_passwords;
  };

  [[nodiscard]] std::optional<Lease> lease(Usage& usage, std::size_t most, Limit limit,
                                           const Peer& peer);
  [[nodiscard]] Rates& rates_of(const Peer& peer, Clock::time_point now);
  void forget_oldest();
  [[nodiscard]] bool counting_refusal(bool allowed, Limit limit);

  const Limits& limits_;
  LimitHits& hits_;
  Usage connections_;
  Usage clients_;
  std::list<Rates> rates_;  // least recently seen first
  std::map<std::string, std::list<Rates>::iterator> rates_by_network_;
};

}  // namespace redoubt::net
