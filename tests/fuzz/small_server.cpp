#include "tests/fuzz/small_server.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <utility>

#include "server/net/user_text.hpp"
#include "shared/core/check.hpp"
#include "tests/fuzz/small_match.hpp"
#include "tests/net/fake_backend.hpp"

namespace redoubt::fuzz {
namespace {

std::uint8_t tokens_made = 0;

class OutboxLink final : public match::Link {
 public:
  explicit OutboxLink(std::shared_ptr<net::Outbox> outbox) : outbox_(std::move(outbox)) {}

  void send(stream::SharedMessage message) override { outbox_->send(std::move(message)); }
  [[nodiscard]] bool congested() const override { return outbox_->congested(); }
  void dismiss(wire::Farewell reason, std::string_view why) override {
    outbox_->dismiss(reason, why);
  }

 private:
  std::shared_ptr<net::Outbox> outbox_;
};

class RoomClient final : public net::ClientHandle {
 public:
  RoomClient(match::Room& room, match::ClientId id) : room_(room), id_(id) {}
  ~RoomClient() override { room_.leave(id_); }

  [[nodiscard]] std::string_view match_id() const override { return room_.config().id; }
  [[nodiscard]] bool has_seat() const override { return room_.has_seat(id_); }
  void set_view(const wire::View& view) override {
    room_.set_view(id_, {{view.min_x(), view.min_z()}, {view.max_x(), view.max_z()}});
  }
  void preview(std::span<const std::uint8_t> message) override {
    room_.preview(id_, {message.begin(), message.end()});
  }
  void inspect(bool on) override { room_.inspect(id_, on); }
  void input(const wire::Input& input) override {
    if (auto stamped = match::input_of(input, defense::game_type())) room_.input(id_, *stamped);
  }
  bool command(const wire::Command& command) override {
    // Refused here, where a server disconnects the client.
    const auto action = match::action_of(command, defense::game_type());
    return action && room_.post(id_, command.sequence(), *action);
  }

 private:
  match::Room& room_;
  match::ClientId id_;
};

// Whatever match a client names, it gets this one.
class OneRoom final : public net::FakeBackend {
 public:
  explicit OneRoom(match::Room& room) : room_(room) {}

  std::unique_ptr<net::ClientHandle> admit(const net::JoinRequest& who,
                                           const std::shared_ptr<net::Outbox>& outbox) override {
    const auto id = room_.enter({std::make_shared<OutboxLink>(outbox), who.name, who.spectator,
                                 "http://site/", who.colour, who.token, who.peer.network,
                                 who.account, who.client_key, who.name_is_fixed});
    return id ? std::make_unique<RoomClient>(room_, *id) : nullptr;
  }

 private:
  match::Room& room_;
};

void check_text(const flatbuffers::String* text, std::size_t max_characters) {
  REDOUBT_CHECK(!net::validate_text(flatbuffers::GetStringView(text), "text", max_characters));
}

}  // namespace

std::string nth_token(std::uint8_t n) {
  return fmt::format("{:02x}", fmt::join(std::vector(16, n), ""));
}

SmallServer::Client::Client(net::SessionRegistry& registry, const net::Peer& peer)
    : outbox(std::make_shared<net::Outbox>(registry.limits, [] {})),
      session(registry, peer, outbox) {}

SmallServer::SmallServer(net::Access access) : backend_(std::make_unique<OneRoom>(*room_)) {
  tokens_made = 0;
  registry_.backend = backend_.get();
  registry_.access = std::move(access);
  const auto post_job = [this](platform::Job job) { jobs_.push_back(std::move(job)); };
  match_.emplace(room_, small_game(), match::Services{post_job}).open();
}

void SmallServer::receive(std::size_t client, std::span<const std::uint8_t> message) {
  std::optional<Client>& sender = clients_.at(client);
  if (!sender)
    sender.emplace(registry_, net::Peer{.network = fmt::format("10.0.0.{}", client / 2)});
  const auto* sound = store::verified<wire::ClientMessage>(message);
  if (sound != nullptr && sound->body_as_Command() != nullptr) ++sender->answers_owed;
  sender->session.receive(message, now_);
  deliver();
}

void SmallServer::update() {
  now_ += std::chrono::milliseconds(1000 / kTicksPerSecond);
  if (!match_) return;
  const match::NextAction need = match_->poll(now_);
  if (need == match::NextAction::tick) match_->tick(engine::kSerial);
  for (; !jobs_.empty(); jobs_.pop_front()) jobs_.front()();
  deliver();
  for (const std::optional<Client>& client : clients_) {
    REDOUBT_CHECK(!client || (client->world.welcome() != nullptr && client->answers_owed == 0));
  }

  // No credit comes from nowhere.
  std::int64_t conjured = 0;
  const defense::Game& simulation = defense::simulation_of(match_->game());
  const defense::Rules& rules = *simulation.setup().rules;
  const defense::Players& players = simulation.state().players;
  for (PlayerId owner = 0; owner < kNoPlayer; ++owner) {
    if (!players.has_owner(owner)) continue;
    const defense::Player& player = players.owner(owner);
    conjured += std::int64_t{player.credits} + player.spent - player.earned;
    conjured -= rules.starting_credits + rules.waves.back().credits;
  }
  REDOUBT_CHECK(conjured <= 0);
  if (need == match::NextAction::remove) match_.reset();
}

void SmallServer::deliver() {
  std::size_t connected = 0;
  for (std::optional<Client>& client : clients_) {
    if (!client) continue;
    for (; const net::Message message = client->outbox->front(); client->outbox->pop()) {
      check(*client, *client->world.apply(*message).value());
    }
    if (client->outbox->farewell()) client.reset();
    connected += client ? 1 : 0;
  }
  REDOUBT_CHECK(registry_.traffic.clients == connected);
}

void SmallServer::check(Client& client, const wire::ServerMessage& message) {
  constexpr std::size_t kMaxSentence = 300;
  REDOUBT_CHECK(client.world.counts().desyncs == 0);
  if (message.body_as_Welcome() != nullptr) {
    welcomed_ = true;
  } else if (message.body_as_Answer() != nullptr) {
    REDOUBT_CHECK(client.answers_owed > 0);
    --client.answers_owed;
  } else if (const wire::Notice* notice = message.body_as_Notice()) {
    REDOUBT_CHECK(notice->player() != kNoPlayer || notice->kind() == wire::NoticeKind::Chat);
    check_text(notice->name(), net::kMaxNameCharacters);
    check_text(notice->text(), kMaxSentence);
  } else if (const wire::Roster* roster = message.body_as_Roster()) {
    unsigned colours = 0;
    for (const wire::Seat* seat : *roster->seats()) {
      check_text(seat->name(), net::kMaxNameCharacters);
      REDOUBT_CHECK(seat->colour() < match::kLeastColours && (colours >> seat->colour() & 1U) == 0);
      colours |= 1U << seat->colour();
    }
  } else if (const wire::Goodbye* goodbye = message.body_as_Goodbye()) {
    check_text(goodbye->message(), kMaxSentence);
    misunderstood_ = misunderstood_ || goodbye->reason() == wire::Farewell::Malformed;
  }
}

}  // namespace redoubt::fuzz

// Stands in for OpenSSL's, so that an input can hold a seat's token, and does the same every time.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int RAND_bytes(unsigned char* bytes, int count) {
  std::memset(bytes, ++redoubt::fuzz::tokens_made, count);
  return 1;
}
