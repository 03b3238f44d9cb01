#include "loadtest/bots/client_group.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

// Commands and views are sent exactly when due. Everything else is checked this often.
constexpr Clock::duration kUpdatePeriod = 100ms;
// A full server has room once it has seen the old match's clients go, which can take a moment.
constexpr int kOpenTries = 10;
constexpr Clock::duration kOpenRetryDelay = 200ms;

// Spread evenly over [0, 1), however many numbers are drawn.
double spread(int number) { return std::fmod(number * std::numbers::phi, 1.0); }

// The group's own server first, then each of the others once. Groups that share a server fall back
// to different ones, which spreads its load.
const Url& server_for(const std::vector<Url>& servers, std::size_t group, std::size_t skipped) {
  const std::size_t count = servers.size();
  const std::size_t step = skipped == 0 ? 0 : 1 + (((group / count) + skipped - 1) % (count - 1));
  return servers.at((group + step) % count);
}

}  // namespace

ClientGroup::ClientGroup(RunContext& context, Game& game, Slot slot)
    : context_(context),
      match_(context.options.scenario.kinds.at(slot.kind)),
      number_(slot.index),
      turn_(slot.ordinal + slot.kind),
      server_(server_for(context.options.servers, turn_, 0)) {
  const Scenario& scenario = context.options.scenario;
  const bool needs_start = !match_.enemies;
  const std::int64_t ordinal = slot.ordinal;
  const auto add_clients = [&](int count, Role usual, Role special, float share) {
    for (int i = 0; i < count; ++i) {
      const int place = static_cast<int>(clients_.size());
      const int number = (number_ * scenario.clients_per_match()) + place + 1;
      clients_.emplace_back(
          context, game, match_, server_,
          ClientSpec{.number = number,
                     .role = is_in_share((ordinal * count) + i, share) ? special : usual,
                     .starts = needs_start && i == 0 && usual == Role::player,
                     .phase = (i + spread(number_)) / count,
                     .is_browser = is_in_share((ordinal * count) + i, scenario.mix.browsers)});
    }
  };
  add_clients(match_.players, Role::player, Role::reconnector, scenario.mix.reconnectors);
  add_clients(match_.spectators, Role::spectator, Role::slow_reader, scenario.mix.slow_readers);
  if (needs_start && match_.players == 0)
    clients_.emplace_back(context, game, match_, server_, ClientSpec{0, Role::starter, true});
}

void ClientGroup::open(MatchOpened opened) {
  const std::uint64_t seed = Random(~context_.options.scenario.seed, number_, matches_).next();
  open_match(context_.io, server_, context_.options, match_, seed, std::move(opened));
}

void ClientGroup::join(const std::string& match_id) {
  context_.known_good_servers.insert(server_.text());
  ++context_.stats.matches;
  ++matches_;
  joined_ = next_update_ = Clock::now();
  const auto cache = std::make_shared<replication::DecodeCache>();
  for (SimulatedClient& client : clients_) {
    if (client.state() == SimulatedClient::State::idle) client.join(match_id, cache);
  }
}

void ClientGroup::update(Clock::time_point now) {
  if (const auto lifetime = match_.lifetime) {
    // First matches are cut short by different amounts, so that they are not all replaced at once.
    const double share = matches_ == 1 ? 1 - spread(number_) : 1;
    if (now - std::max(joined_, context_.start) >= *lifetime * share)
      std::ranges::for_each(clients_, &SimulatedClient::request_leave);
  }
  next_update_ = now + kUpdatePeriod;
  for (SimulatedClient& client : clients_)
    next_update_ = std::min(next_update_, client.advance(now));
  if (stopped_ || now >= context_.end || now < next_open_) return;
  if (!is_active() && !has_failed()) open_next_match(now);
}

void ClientGroup::stop() {
  stopped_ = true;
  std::ranges::for_each(clients_, &SimulatedClient::request_leave);
}

void ClientGroup::abandon(Clock::time_point now) {
  if (opening_) context_.stats.add_error("a request for a match was never answered");
  for (SimulatedClient& client : clients_) client.abandon(now);
}

int ClientGroup::count(SimulatedClient::State state) const {
  return static_cast<int>(std::ranges::count(clients_, state, &SimulatedClient::state));
}

bool ClientGroup::is_active() const {
  return opening_ || std::ranges::any_of(clients_, &SimulatedClient::is_connected);
}

bool ClientGroup::has_failed() const {
  if (is_active()) return false;
  return cannot_open_ ||
         (matches_ > 0 && std::ranges::none_of(clients_, &SimulatedClient::is_between_matches));
}

void ClientGroup::open_next_match(Clock::time_point now) {
  opening_ = true;
  next_open_ = now + kOpenRetryDelay;
  server_ = server_for(context_.options.servers, turn_, servers_skipped_);
  open([this](const Result<std::string>& id, ServerState state) {
    opening_ = false;
    // An address that has never served is a mistake, which skipping it would hide.
    const bool has_left =
        state == ServerState::draining ||
        (state == ServerState::unreachable && context_.known_good_servers.contains(server_.text()));
    if (has_left && ++servers_skipped_ < context_.options.servers.size()) {
      next_open_ = {};
      return;
    }
    servers_skipped_ = 0;
    if (!id) {
      on_failed_open(id.error(), has_left);
      return;
    }
    failed_opens_ = 0;
    if (!stopped_ && Clock::now() < context_.end) join(*id);
  });
}

void ClientGroup::on_failed_open(const Error& error, bool server_has_left) {
  const Clock::time_point now = Clock::now();
  if (failed_opens_++ == 0) first_failed_open_ = now;
  const Outage& outage = context_.options.scenario.outage;
  const bool waits = server_has_left && (outage.is_expected || outage.retry_for) &&
                     now - first_failed_open_ < outage.patience();
  if (waits || failed_opens_ < kOpenTries) return;
  cannot_open_ = true;
  context_.stats.add_error(error.message());
}

}  // namespace redoubt::loadtest
