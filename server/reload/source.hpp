// What one of the operator's files offers, and what it last offered when it was good.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/host/offer.hpp"

namespace redoubt::reload {

// A rules file has only rules, a map's file only one map, and a pack has rules and any maps.
struct Content {
  const game::GameType* game = nullptr;  // that the rules are for
  std::shared_ptr<const game::Rules> rules;
  std::vector<std::shared_ptr<const host::OfferedMap>> maps;
  std::string pack_digest;  // SHA-256 of a pack's file, or else empty
};

struct Source {
  std::string file;
  std::optional<Content> good;
  // A newer map that waits for the rules that it names.
  std::optional<Content> waiting;
  std::optional<Error> error;  // why the file, as it is now, is not in use

  // Takes the outcome of loading the file again.
  void take(Result<Content> loaded);
  // Makes the waiting map the good one, if `offer` has its rules.
  void check_against(const host::Offer& offer);

 private:
  void accept(Content content);
};

}  // namespace redoubt::reload
