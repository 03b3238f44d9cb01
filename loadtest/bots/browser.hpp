// What the browser client does on one visit to a match, besides sending commands.
#pragma once

#include <memory>

#include "client/cpp/connection.hpp"
#include "loadtest/bots/bot.hpp"
#include "loadtest/bots/browser_timers.hpp"
#include "loadtest/bots/camera.hpp"
#include "loadtest/bots/downloads.hpp"

namespace redoubt::loadtest {

class Browser {
 public:
  Browser(RunContext& context, const Game& game, std::shared_ptr<Downloads> downloads,
          Random random)
      : context_(context), game_(game), downloads_(std::move(downloads)), random_(random) {}

  void load_page(Downloads::PageLoaded loaded) { downloads_->load_page(std::move(loaded)); }
  void on_first_welcome(const client::World& world);
  void on_message(const wire::ServerMessage& message, Clock::time_point now);
  // Previews that were never answered have waited at least this long.
  void on_socket_closed(Clock::time_point now);

  void on_connecting(Clock::time_point now) { silence_.on_connecting(now); }
  void on_socket_open() { silence_.on_open(); }
  // Probes a quiet socket. False if the server has been silent for too long.
  [[nodiscard]] bool hears_server(Clock::time_point now, client::Connection& connection);

  // Sends what is due. A spectator has no bot.
  void advance(Clock::time_point now, client::Connection& connection, const client::World& world,
               Camera& camera, Bot* bot);
  [[nodiscard]] Clock::time_point next_due() const {
    return std::min({placing_.next(), panning_.next(), silence_.next()});
  }

 private:
  RunContext& context_;
  const Game& game_;
  std::shared_ptr<Downloads> downloads_;
  Random random_;
  bool has_started_ = false;
  Bursts placing_;
  Bursts panning_;
  SilenceWatch silence_;
  PendingPreviews previews_;
};

}  // namespace redoubt::loadtest
