#include "loadtest/bots/browser.hpp"

#include <utility>

namespace redoubt::loadtest {
namespace {

// The browser client's rates while the pointer and the camera keep moving.
constexpr std::chrono::milliseconds kPreviewPeriod{125};
constexpr std::chrono::milliseconds kPanPeriod{200};

}  // namespace

void Browser::on_first_welcome(const client::World& world) {
  const bool is_cached = random_.unit() >= context_.options.scenario.mix.cold_caches;
  downloads_->load_texture(world.game(), world.welcome()->map()->name()->str(), is_cached);
}

void Browser::on_message(const wire::ServerMessage& message, Clock::time_point now) {
  silence_.on_message(message.body_as_Welcome() != nullptr);
  if (const wire::Survey* survey = message.body_as_Survey())
    previews_.settle_up_to(survey->sequence(), now, context_.stats.preview_latency);
}

void Browser::on_socket_closed(Clock::time_point now) {
  previews_.settle_up_to(UINT32_MAX, now, context_.stats.preview_latency);
}

void Browser::advance(Clock::time_point now, client::Connection& connection,
                      const client::World& world, Camera& camera, Bot* bot) {
  if (!std::exchange(has_started_, true)) {
    const Mix& mix = context_.options.scenario.mix;
    placing_ = {kPreviewPeriod, bot != nullptr ? mix.placing_share : 0, now, random_.unit()};
    panning_ = {kPanPeriod, game_.schema().camera_follows_player ? 1 : mix.panning_share, now,
                random_.unit()};
  }
  downloads_->advance(now);
  if (bot != nullptr && placing_.take(now)) {
    if (auto preview = bot->next_preview(world, previews_.next_sequence())) {
      connection.send(std::move(*preview));
      previews_.add(now, context_.stats.preview_latency);
      ++context_.stats.previews;
    }
  }
  if (panning_.take(now)) {
    camera.follow(game_.view_target(world), static_cast<float>(seconds_in(kPanPeriod)));
    connection.send(client::view_message(camera.min(), camera.max(), /*overview=*/true));
  }
}

bool Browser::hears_server(Clock::time_point now, client::Connection& connection) {
  const SilenceWatch::Action action = silence_.check(now);
  if (action == SilenceWatch::Action::echo) connection.send(client::echo_message(0));
  return action != SilenceWatch::Action::reconnect;
}

}  // namespace redoubt::loadtest
