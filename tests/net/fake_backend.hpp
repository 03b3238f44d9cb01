// A backend that admits everyone and remembers what it was asked.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/net/backend.hpp"

namespace redoubt::net {

struct FakeBackend : Backend {
  struct FakeClient final : ClientHandle {
    explicit FakeClient(FakeBackend& owner) : backend(owner) { ++backend.clients; }
    ~FakeClient() override { --backend.clients; }
    [[nodiscard]] std::string_view match_id() const override { return "fake"; }
    [[nodiscard]] bool has_seat() const override { return true; }
    void set_view(const wire::View& /*view*/) override { ++backend.views; }
    void preview(std::span<const std::uint8_t> /*message*/) override { ++backend.previews; }
    void inspect(bool /*on*/) override { ++backend.inspections; }
    void input(const wire::Input& /*input*/) override {}
    bool command(const wire::Command& /*command*/) override { return ++backend.commands > 0; }

    FakeBackend& backend;
  };

  std::unique_ptr<ClientHandle> admit(const JoinRequest& request,
                                      const std::shared_ptr<Outbox>& /*outbox*/) override {
    client = request;
    return std::make_unique<FakeClient>(*this);
  }
  void create_match(const CreateMatchRequest& order, Created created) override {
    orders.push_back(order);
    created(matches().front());
  }
  void list_matches(Listed listed) override { listed(matches()); }
  void find_match(const std::string& id, Listed listed) override {
    std::vector<MatchListing> found = matches();
    std::erase_if(found, [&](const MatchListing& match) { return match.id != id; });
    listed(found);
  }
  static std::vector<MatchListing> matches() {
    return {{"abc", "meadow", "classic", "lobby", 7, 2, {}, 0, 0, false, "defense", 8}};
  }
  CatalogListing catalog_listing() override {
    return {{{{"defense", "Towers"},
              {{"classic", ""}},
              "classic",
              {{"old ford", "A river"}},
              "old ford"}}};
  }
  std::optional<std::string> map_preview(const std::string& map) override {
    return map == "old ford" ? std::optional<std::string>("picture") : std::nullopt;
  }
  bool is_ready() override { return ready; }
  // Names the limits that have been hit.
  std::string metrics(const Traffic& traffic) override {
    std::string names;
    for (std::size_t i = 0; i < kLimitNames.size(); ++i) {
      if (traffic.limit_hits.counts.at(i) > 0) names.append(kLimitNames.at(i)).append("\n");
    }
    return names;
  }

  [[nodiscard]] int relayed() const { return views + commands + previews + inspections; }

  bool ready = true;
  int clients = 0;
  int views = 0;
  int commands = 0;
  int previews = 0;
  int inspections = 0;
  JoinRequest client;
  std::vector<CreateMatchRequest> orders;
};

}  // namespace redoubt::net
