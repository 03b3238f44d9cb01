// Fuzzes what the server does with its clients' messages, from the session down to the game.
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "client/cpp/messages.hpp"
#include "server/net/user_text.hpp"
#include "shared/core/check.hpp"
#include "tests/fuzz/small_server.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/net/hello.hpp"

namespace redoubt::fuzz {
namespace {

using namespace client;

constexpr std::string_view kSecret = "0123456789abcdef0123456789abcdef";
constexpr net::Date kToday{std::chrono::seconds(1000)};
// Enough for the small match to end.
constexpr int kMaxUpdates = 80;

// What follows a message. Its low bits say who sent it.
enum Then : std::uint8_t { update = 0x10, many_updates = 0x20, lull = 0x40, hang_up = 0x80 };

class Script {
 public:
  explicit Script(net::Access access = {}) : server_(std::move(access)) {}

  void play(const Bytes& message, std::uint8_t then) {
    server_.receive(sender(then), message);
    if ((then & hang_up) != 0) server_.hang_up(sender(then));
    if ((then & lull) != 0) server_.wait(std::chrono::seconds(40));
    const int updates = ((then & update) != 0 ? 1 : 0) + ((then & many_updates) != 0 ? 7 : 0);
    for (int i = 0; i < updates && updates_ < kMaxUpdates; ++i, ++updates_) server_.update();
  }

  [[nodiscard]] bool is_connected(std::uint8_t then) const {
    return server_.is_connected(sender(then));
  }

  bool finish() {
    server_.update();
    return server_.understood_all();
  }

 private:
  static std::size_t sender(std::uint8_t then) { return then % update % SmallServer::kClients; }

  SmallServer server_;
  int updates_ = 0;
};

// Each piece is a message and a Then.
bool play_pieces(std::string_view bytes, net::Access access) {
  Script script(std::move(access));
  for (const std::string_view piece : pieces_of(bytes)) {
    if (!piece.empty()) script.play(copy_of(piece.substr(0, piece.size() - 1)), piece.back());
  }
  return script.finish();
}

std::string piece(const Bytes& message, int then) {
  return as_string(message) + static_cast<char>(then);
}

bool read_guests(std::string_view bytes) { return play_pieces(bytes, {}); }

bool read_members(std::string_view bytes) {
  return play_pieces(bytes, {.password = "sesame",
                             .ticket_secret = std::string(kSecret),
                             .today = [] { return kToday; }});
}

// Mostly one that the match has a use for.
Bytes forge_message(std::uint32_t sequence, std::string_view& choices) {
  const auto few = [&](std::uint32_t most) {
    return static_cast<std::uint8_t>(choose(choices, most));
  };
  const auto metres = [&] {
    return few(7) == 0 ? take<float>(choices) : static_cast<float>(few(45)) - 2;
  };
  const auto cell = [&] { return Cell{few(20), few(8)}; };
  // A braced list is evaluated in order, and arguments are not.
  const std::array numbers{few(3), few(3), few(9)};
  const auto [kind, seat, id] = numbers;
  switch (few(19)) {
    case 0:
      return start_message(sequence);
    case 1:
      return sell_message(sequence, id);
    case 2:
      return upgrade_message(sequence, id);
    case 3:
      return priority_message(sequence, id, static_cast<wire::Priority>(kind));
    case 4:
      return give_message(sequence, seat, static_cast<std::int32_t>(choose(choices)));
    case 5:
      return call_wave_message(sequence);
    case 6:
      return ready_message(sequence, kind != 0);
    case 7:
      return profile_message(sequence, std::string(kind, 'a'), id);
    case 8:
      return chat_message(sequence, "Hello");
    case 9:
      return ping_message(sequence, {metres(), metres(), metres()});
    case 10:
    case 11:
    case 12:
      return vote_message(sequence, static_cast<wire::Motion>(kind % 3), id != 0, seat);
    case 13:
      return kind == 0 ? rematch_message(sequence) : lock_message(sequence, id % 2 == 0);
    case 14: {
      const std::array corners{Vec2{metres(), metres()}, Vec2{metres(), metres()}};
      return view_message(corners[0], corners[1]);
    }
    case 15:
      return preview_message(sequence + 1, kind, cell());
    case 16:
      return inspect_message(kind != 0);
    default:
      return build_message(sequence, kind, cell());
  }
}

// Sound messages in any order, which gets far deeper into a match than changed bytes do.
bool read_choices(std::string_view choices) {
  Script script;
  for (std::uint32_t sequence = 1; !choices.empty(); ++sequence) {
    // Two bytes for one, so that most messages come from a few who stay.
    const auto then = static_cast<std::uint8_t>(take<std::uint8_t>(choices) &
                                                (take<std::uint8_t>(choices) | update));
    const std::uint32_t twist = choose(choices, 15);
    if (script.is_connected(then)) {
      script.play(forge_message(twist == 0 ? sequence / 2 : sequence, choices), then);
    } else if (twist < 4) {
      script.play(net::hello_of({"abc", nth_token(twist + 1)}), then);
    } else {
      script.play(hello_message("", std::string(twist % 4, 'a'), twist == 4, twist - 5), then);
    }
  }
  return script.finish();
}

std::string base64url(std::string_view bytes) {
  Bytes text((bytes.size() * 2) + 4);
  text.resize(EVP_EncodeBlock(text.data(), copy_of(bytes).data(), static_cast<int>(bytes.size())));
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return as_string(text);
}

// From a line of header and then the claims.
std::string signed_ticket(std::string_view text) {
  const std::size_t cut = std::min(text.find('\n'), text.size());
  const std::string body = base64url(text.substr(0, cut)) + "." + base64url(text.substr(cut));
  std::array<std::uint8_t, 32> mac{};
  HMAC(EVP_sha256(), kSecret.data(), kSecret.size(), copy_of(body).data(), body.size(), mac.data(),
       nullptr);
  return body + "." + base64url(as_string(mac));
}

bool read_claims(std::string_view text) {
  const Result<net::Ticket> ticket = net::read_ticket(signed_ticket(text), kSecret, kToday);
  if (!ticket) return false;
  REDOUBT_CHECK(!ticket->account.empty());
  REDOUBT_CHECK(!net::validate_text(ticket->account, "sub", net::kMaxAccountCharacters));
  REDOUBT_CHECK(!net::validate_text(ticket->name, "name", net::kMaxNameCharacters));
  return true;
}

}  // namespace

std::vector<Reader> readers() {
  spdlog::set_level(spdlog::level::off);
  const std::string claims = R"({"alg":"HS256","typ":"JWT"}
{"sub":"ann","name":"Zo\u00eb","match":"ABC","exp":2000,"nbf":1010.5,"jti":"1","x":[null,{}]})";
  const std::string ann = piece(hello_message("abc", "Ann", false, 3), 0);
  const std::string bo = piece(hello_message("", "Zoë 日本"), 1 | update);
  const auto then = [&](const Bytes& message) { return joined({ann, bo, piece(message, update)}); };
  return {
      {"guests",
       Form::tables,
       read_guests,
       {then(chat_message(1, " Olá, 世界 🙂")), then(profile_message(1, "Bo", 5)),
        then(ping_message(1, {1, 2, 3})), then(give_message(1, 1, 20)), then(echo_message(7)),
        then(vote_message(1, wire::Motion::Kick, true, 1)), then(preview_message(1, 1, {7, 6}, 1)),
        joined({ann, piece(inspect_message(true), 0),
                piece(view_message({1, 2}, {30, 9}), many_updates),
                piece(start_message(1), many_updates)}),
        joined({ann, piece(build_message(1, 1, {7, 6}, 1), update), piece(upgrade_message(2, 1), 0),
                piece(priority_message(3, 1, wire::Priority::First), 0),
                piece(sell_message(4, 1), hang_up),
                piece(net::hello_of({"abc", nth_token(1)}), 0)}),
        joined({piece(hello_message("", "Cy", true), 0), piece(ready_message(1), 0)})}},
      {"members",
       Form::tables,
       read_members,
       {joined({piece(net::hello_of({.password = "sesame"}), 0),
                piece(net::hello_of({.match_id = "abc", .ticket = signed_ticket(claims)}), 1),
                piece(profile_message(1, "Bo", 5), 1)})}},
      {"choices", Form::binary, read_choices, {noise(1, 1, 100), noise(2, 1, 400)}},
      {"claims", Form::text, read_claims, {claims}},
  };
}

}  // namespace redoubt::fuzz
