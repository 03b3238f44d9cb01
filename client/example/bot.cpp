// example-bot [PORT]: joins a match on this machine, builds round the base, and waits for a kill.
#include <boost/asio/io_context.hpp>

#include "client/cpp/connection.hpp"
#include "client/cpp/messages.hpp"
#include "client/cpp/world.hpp"

int main(int argc, char** argv) {
  using namespace redoubt;
  boost::asio::io_context io;
  client::World world;
  std::optional<client::Connection> link;
  std::uint32_t sequence = 0, kills = 0;
  const auto play = [&](std::span<const std::uint8_t> bytes) {
    const auto message = world.apply(bytes);
    for (const wire::Score& score : world.status().scores) kills += score.kills();
    if (!message || kills > 0) return link->close();
    if ((*message)->body_as_Welcome() == nullptr) return;
    const wire::Vec3& base = *world.welcome()->map()->base();
    for (const Vec2 step : {Vec2{-10, 0}, Vec2{10, 0}, Vec2{0, -10}, Vec2{0, 10}})
      link->send(client::build_message(++sequence, 0, cell_at(Vec2{base.x(), base.z()} + step)));
    link->send(client::start_message(++sequence));
  };
  const auto port = static_cast<std::uint16_t>(argc > 1 ? std::stoi(argv[1]) : 7777);
  link.emplace(io, client::Address{"127.0.0.1", port}, client::Handlers{.on_message = play});
  link->send(client::hello_message("", "Example bot"));
  io.run();
  std::printf("%zu towers, %u kills\n", world.structures().size(), kills);
  return kills > 0 ? 0 : 1;
}
