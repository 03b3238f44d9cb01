#include "server/games/defense/commands.hpp"

namespace redoubt::defense {

std::string_view explain(Refusal refusal) {
  switch (refusal) {
    case Refusal::none:
      return "";
    case Refusal::not_a_player:
      return "Only players can give commands.";
    case Refusal::match_over:
      return "The match is over.";
    case Refusal::already_started:
      return "The match has already started.";
    case Refusal::unknown_kind:
      return "These rules have no such structure.";
    case Refusal::off_the_map:
      return "That is off the map.";
    case Refusal::bad_ground:
      return "The ground there is blocked or too steep.";
    case Refusal::near_the_base:
      return "That is too close to the base.";
    case Refusal::near_a_spawn:
      return "That is too close to where enemies come in.";
    case Refusal::no_build_area:
      return "This map allows no building there.";
    case Refusal::occupied:
      return "Something is already there.";
    case Refusal::too_few_credits:
      return "Not enough credits.";
    case Refusal::starting_credits:
      return "You joined after the start, so you can spend on others only what you have gained "
             "since.";
    case Refusal::would_seal_base:
      return "That would seal off the base. Vehicles need a lane two cells wide.";
    case Refusal::no_such_structure:
      return "That structure is gone.";
    case Refusal::not_the_owner:
      return "Only its owner can sell or change a structure.";
    case Refusal::fully_upgraded:
      return "That is at its highest level.";
    case Refusal::no_such_player:
      return "There is no such other player.";
    case Refusal::no_wave_to_call:
      return "A wave can be called only once the last one has all come out.";
    case Refusal::wave_overdue:
      return "Some enemies have been out a long time. Nothing can be sold until they are gone.";
    case Refusal::no_such_choice:
      return "That choice is no longer open.";
  }
  return "";
}

}  // namespace redoubt::defense
