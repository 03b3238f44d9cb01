#include "server/cluster/router.hpp"

#include <algorithm>
#include <utility>

#include "server/cluster/listing_writer.hpp"
#include "server/match/match.hpp"
#include "server/net/uplink.hpp"
#include "shared/core/secret.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/log.hpp"

namespace redoubt::cluster {
namespace {

using wire::Farewell;
using Relayed = net::Peer::Relayed;

constexpr std::chrono::milliseconds kJoinRetryPeriod{100};
// A rematch is announced a moment before it is stored.
constexpr std::chrono::milliseconds kNewMatchGrace{1000};
constexpr std::size_t kMaxListingsTried = 3;
// Quick play keeps opening matches on one server until that has this many more than the emptiest.
constexpr std::int64_t kOpenerSlack = 4;
constexpr std::string_view kServerIsGone = "The match's server is gone. Play resumes on another.";

}  // namespace

class Router::ClientRelay final : public net::Relay,
                                  public std::enable_shared_from_this<ClientRelay> {
 public:
  ClientRelay(Router& router, net::JoinRequest request, std::shared_ptr<net::Outbox> outbox,
              JoinHere join_here)
      : router_(router),
        request_(std::move(request)),
        outbox_(std::move(outbox)),
        join_here_(std::move(join_here)) {}

  void forward(std::span<const std::uint8_t> bytes) override {
    auto message = std::make_shared<const std::vector<std::uint8_t>>(bytes.begin(), bytes.end());
    if (!hello_) {
      hello_ = std::move(message);
      locate();
    } else if (is_accepted_) {
      send(std::move(message));
    } else {
      early_bytes_ += message->size();
      early_.push_back(std::move(message));
      if (early_bytes_ > net::kMaxUplinkBytes)
        end(Farewell::TooMany, "Too many messages came at once.");
    }
  }

  void poll(const ServerList& list, Clock::time_point now) {
    if (uplink_ && list.has_lapsed(target_.id, located_)) {
      on_end(Farewell::Recovering, std::string(kServerIsGone));
    } else if (retry_at_ && now >= *retry_at_) {
      retry_at_.reset();
      locate();
    }
  }

 private:
  // A callback for the directory, which does nothing once the client has gone.
  template <class T>
  [[nodiscard]] Found<T> then(void (ClientRelay::*step)(const T&)) {
    return [weak = weak_from_this(), step](const Result<T>& found) {
      const auto self = weak.lock();
      if (!self || self->outbox_->farewell()) return;
      found ? ((*self).*step)(*found) : self->end(Farewell::Recovering, match::kDatabaseIsAway);
    };
  }

  void locate() {
    if (Clock::now() - began_ >= kLongestJoinWait) {
      end(Farewell::Recovering, "That match is being resumed.");
    } else if (router_.lobby_.is_expected(request_.match_id)) {
      retry_at_ = Clock::now();  // it is being recovered here, which needs no look-up to follow
    } else if (request_.peer.relayed != Relayed::no || router_.is_here(request_.match_id)) {
      join_here();
    } else if (!request_.match_id.empty()) {
      router_.directory_.locate(request_.match_id, then(&ClientRelay::go_to_owner));
    } else if (passed_over_.size() < kMaxListingsTried) {
      const std::string key_digest =
          request_.client_key.empty() ? "" : digest_of(request_.client_key);
      router_.directory_.find_quick_play({request_.game, request_.spectator,
                                          holders_of(request_.account, key_digest), passed_over_},
                                         then(&ClientRelay::go_to_listed));
    } else {
      choose_opener();
    }
  }

  void go_to_owner(const Whereabouts& where) {
    const Clock::duration waited = Clock::now() - began_;
    if ((!where.exists && waited >= kNewMatchGrace) || router_.is_here(request_.match_id)) {
      join_here();
    } else if (where.owner && where.owner->id != router_.membership_.id()) {
      connect(*where.owner, Relayed::to_join);
    } else if (where.exists) {
      retry_at_ = Clock::now() + kJoinRetryPeriod;
    } else {
      retry_at_ = began_ + (waited < kNewMatchGrace / 4 ? kNewMatchGrace / 4 : kNewMatchGrace);
    }
  }

  void go_to_listed(const std::optional<Server>& server) {
    if (!server) return choose_opener();
    passed_over_.push_back(server->id);
    if (server->id != router_.membership_.id()) return connect(*server, Relayed::to_join);
    router_.has_match_for_(request_) ? join_here() : locate();
  }

  void choose_opener() {
    std::vector<Server> roomy = router_.membership_.list()->by_room();
    std::erase_if(roomy,
                  [&](const Server& each) { return std::ranges::count(failed_, each.id) > 0; });
    if (roomy.empty()) return join_here();  // which makes room, or says that there is none
    std::vector<std::string> ids;
    for (const Server& each : roomy) {
      const std::int64_t as_full =
          roomy.front().matches * each.max_matches / roomy.front().max_matches;
      if (each.matches <= as_full + kOpenerSlack) ids.push_back(each.id);
    }
    router_.directory_.choose_opener(request_.game, ids, then(&ClientRelay::go_to_opener));
  }

  void go_to_opener(const std::string& id) {
    if (id == router_.membership_.id()) return join_here();
    const std::shared_ptr<const ServerList> list = router_.membership_.list();
    const Server* server = list->find(id);
    server != nullptr ? connect(*server, Relayed::to_join_or_open) : locate();
  }

  void join_here() { std::exchange(join_here_, {})(early_); }

  void connect(const Server& server, Relayed purpose) {
    target_ = server;
    located_ = Clock::now();
    net::Peer peer = request_.peer;
    peer.relayed = purpose;
    uplink_.emplace(router_.io_, server.link, peer, outbox_,
                    net::Uplink::Events{std::bind_front(&ClientRelay::on_accepted, this),
                                        std::bind_front(&ClientRelay::on_end, this)});
    send(hello_);
  }

  void send(net::Message message) {
    if (uplink_ && !uplink_->send(std::move(message))) end(Farewell::Recovering, kServerIsGone);
  }

  void on_accepted() {
    is_accepted_ = true;
    for (net::Message& message : std::exchange(early_, {})) send(std::move(message));
  }

  void on_end(std::optional<Farewell> farewell, const std::string& why) {
    if (!farewell && !is_accepted_) router_.report_unreachable(target_, why);
    const Farewell reason = farewell.value_or(Farewell::Recovering);
    const bool is_quick_play = request_.match_id.empty();
    const bool is_stale = reason == Farewell::Recovering || reason == Farewell::ShuttingDown ||
                          reason == Farewell::NoSuchMatch ||
                          (reason == Farewell::ServerFull && is_quick_play);
    if (is_accepted_ || !is_stale) return end(reason, farewell ? why : kServerIsGone);
    uplink_.reset();
    if (reason != Farewell::NoSuchMatch) failed_.push_back(target_.id);
    retry_at_ = Clock::now() + (is_quick_play ? Clock::duration{} : kJoinRetryPeriod);
  }

  void end(Farewell reason, std::string_view why) {
    outbox_->dismiss(reason, why);
    retry_at_.reset();
    uplink_.reset();
  }

  Router& router_;
  const net::JoinRequest request_;
  const std::shared_ptr<net::Outbox> outbox_;
  JoinHere join_here_;
  const Clock::time_point began_ = Clock::now();

  net::Message hello_;
  std::vector<net::Message> early_;  // they wait until a server has accepted the Hello
  std::size_t early_bytes_ = 0;
  std::optional<Clock::time_point> retry_at_;
  // The servers whose listed match quick play has tried, and those that could take nobody.
  std::vector<std::string> passed_over_;
  std::vector<std::string> failed_;

  Server target_;
  Clock::time_point located_;
  std::optional<net::Uplink> uplink_;
  bool is_accepted_ = false;
};

Router::Router(const Membership& membership, Directory& directory, host::Lobby& lobby,
               boost::asio::io_context& io, HasMatchFor has_match_for)
    : membership_(membership),
      directory_(directory),
      lobby_(lobby),
      io_(io),
      has_match_for_(std::move(has_match_for)) {}

// A Hello that names nothing that could exist is refused here, as a single server does.
std::shared_ptr<net::Relay> Router::route(const net::JoinRequest& request,
                                          const std::shared_ptr<net::Outbox>& outbox,
                                          const net::Relay::JoinHere& join_here) {
  net::JoinRequest wanted = request;
  wanted.match_id = lower_case(trim(request.match_id));
  if (request.peer.relayed != Relayed::no && !lobby_.is_expected(wanted.match_id)) return nullptr;
  if (request.match_id.empty()) {
    if (wanted.game.empty()) wanted.game = game::kDefaultGame;
    const bool has_token = !request.spectator && !request.token.empty();
    if (has_token || !lobby_.catalog().games().find(wanted.game)) return nullptr;
  } else if (!store::is_match_id(wanted.match_id) || is_here(wanted.match_id)) {
    return nullptr;
  }
  auto relay = std::make_shared<ClientRelay>(*this, std::move(wanted), outbox, join_here);
  relays_.push_back(relay);
  return relay;
}

void Router::poll() {
  const std::shared_ptr<const ServerList> list = membership_.list();
  const Clock::time_point now = Clock::now();
  relays_.remove_if([&](const std::weak_ptr<ClientRelay>& weak) {
    const std::shared_ptr<ClientRelay> relay = weak.lock();
    if (relay) relay->poll(*list, now);
    return !relay;
  });
}

bool Router::is_here(const std::string& match_id) {
  return !lobby_.is_expected(match_id) && lobby_.find(match_id) != nullptr;
}

void Router::report_unreachable(const Server& server, const std::string& why) {
  if (Clock::now() < next_warning_) return;
  next_warning_ = Clock::now() + std::chrono::seconds(10);
  log::warn("cannot reach server {} at {}: {}; if it is running, check its cluster_host", server.id,
            server.link_text(), why);
}

}  // namespace redoubt::cluster
