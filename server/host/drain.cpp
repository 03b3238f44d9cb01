#include "server/host/drain.hpp"

#include <algorithm>
#include <utility>

#include "shared/platform/log.hpp"

namespace redoubt::host {
namespace {

bool is_being_played(const match::Summary& match) {
  return match.players > 0 && match.status.state == match::MatchState::running;
}

}  // namespace

Drain::Drain(Lobby& lobby, std::chrono::seconds allowance, bool resumes, Now now,
             HandOver hand_over)
    : lobby_(lobby),
      allowance_(allowance),
      resumes_(resumes),
      now_(std::move(now)),
      hand_over_(std::move(hand_over)) {}

void Drain::begin() {
  if (has_begun()) return;
  deadline_ = now_() + allowance_;
  lobby_.drain();
  if (hand_over_ && hand_over_()) return;
  log::info("draining: matches being played: {}; stopping within {} s",
            std::ranges::count_if(lobby_.summaries(), is_being_played), allowance_.count());
  lobby_.announce({resumes_ ? " This match goes on when it is back." : "", *deadline_,
                   match::Announcement::Kind::drain});
}

bool Drain::is_done() const {
  return has_begun() && (is_overdue() || std::ranges::none_of(lobby_.summaries(), is_being_played));
}

}  // namespace redoubt::host
