#include "server/match/diagnostics.hpp"

#include <algorithm>
#include <chrono>

#include "protocol/finish.hpp"
#include "server/stream/welcome.hpp"

namespace redoubt::match {
namespace {

constexpr float kNewestShare = 2.0F / kTicksPerSecond;

void blend(float& mean_ms, engine::Duration latest) {
  mean_ms += (std::chrono::duration<float, std::milli>(latest).count() - mean_ms) * kNewestShare;
}

}  // namespace

void Diagnostics::record(const engine::TickTiming& timing) {
  blend(tick_ms_, timing.wall);
  stages_.resize(timing.stages.size());
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    stages_[i].name = timing.stages[i].name;
    blend(stages_[i].ms, timing.stages[i].wall);
  }
}

stream::SharedMessage Diagnostics::message(std::span<const Vec3> lines) const {
  std::vector<wire::Vec3> ends(lines.size());
  std::ranges::transform(lines, ends.begin(), stream::to_wire);

  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<wire::StageTime>> stages;
  stages.reserve(stages_.size());
  for (const auto& [name, ms] : stages_) {
    stages.push_back(wire::CreateStageTime(builder, builder.CreateString(name), ms));
  }
  return wire::finish_server_message(
      builder, wire::CreateDiagnosticsDirect(builder, tick_ms_, &stages, &ends));
}

}  // namespace redoubt::match
