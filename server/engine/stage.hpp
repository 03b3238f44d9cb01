// A stage is a function, with a binding declaration of the data that it reads and writes.
#pragma once

#include <functional>
#include <string_view>
#include <type_traits>
#include <typeindex>
#include <utility>
#include <vector>

#include "shared/core/fork.hpp"

namespace redoubt::engine {

template <class... Data>
struct Reads {};
template <class... Data>
struct Writes {};

// NOLINTBEGIN(readability-identifier-naming): these read as keywords in a list of stages.
template <class... Data>
inline constexpr Reads<Data...> reads;
template <class... Data>
inline constexpr Writes<Data...> writes;
// NOLINTEND(readability-identifier-naming)

// Data is named by its type, so a world holds one of each.
struct Declaration {
  std::string_view name;
  std::vector<std::type_index> reads;
  std::vector<std::type_index> writes;
};

template <class World>
struct Stage : Declaration {
  std::function<void(World&, Fork&)> run;
};

template <class World>
[[nodiscard]] std::vector<std::string_view> names_of(const std::vector<Stage<World>>& stages) {
  std::vector<std::string_view> names;
  names.reserve(stages.size());
  for (const Declaration& stage : stages) names.push_back(stage.name);
  return names;
}

// Makes the stages of a World, which offers `get<Data>()`. The function is handed what the row
// declares and nothing else: its reads as const, then its writes, then the Fork if it wants one.
template <class World>
struct StageMaker {
  template <class Function, class... Read, class... Written>
  Stage<World> operator()(std::string_view name, Function function, Reads<Read...> /*reads*/,
                          Writes<Written...> /*writes*/) const {
    constexpr bool kForks = std::is_invocable_v<Function, const Read&..., Written&..., Fork&>;
    static_assert(kForks || std::is_invocable_v<Function, const Read&..., Written&...>,
                  "a stage's parameters must be its reads, as const, and then its writes");
    const auto run = [function](World& world, Fork& fork) {
      if constexpr (kForks) {
        function(std::as_const(world.template get<Read>())..., world.template get<Written>()...,
                 fork);
      } else {
        function(std::as_const(world.template get<Read>())..., world.template get<Written>()...);
      }
    };
    return {{name, {typeid(Read)...}, {typeid(Written)...}}, run};
  }
};

}  // namespace redoubt::engine
