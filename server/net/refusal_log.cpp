#include "server/net/refusal_log.hpp"

#include <fmt/format.h>

#include "shared/platform/log.hpp"

namespace redoubt::net {

std::optional<std::string> RefusalLog::line_for(const Peer& peer, const Problem& problem,
                                                Clock::time_point now) {
  Entry& entry = by_code_[problem.code];
  if (now < entry.next_line) {
    ++entry.skipped;
    return std::nullopt;
  }
  std::string line =
      fmt::format("refused {} with {}: {}", peer.address, problem.code, problem.message);
  if (entry.skipped > 0) line += fmt::format(" ({} more since the last such line)", entry.skipped);
  entry = {now + kPeriod};
  return line;
}

void RefusalLog::write(const Peer& peer, const Problem& problem, Clock::time_point now) {
  if (const std::optional<std::string> line = line_for(peer, problem, now)) log::warn("{}", *line);
}

}  // namespace redoubt::net
