#include "server/script/timers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/script/limits.hpp"

namespace redoubt::script {

void set_timer(std::vector<Timer>& timers, Tick now, const Arguments& arguments) {
  if (arguments.has("after_s") == arguments.has("every_s"))
    arguments.reject("give either after_s or every_s");
  const bool repeats = arguments.has("every_s");
  const Tick delay =
      std::max<Tick>(1, to_ticks(arguments.number(repeats ? "every_s" : "after_s", {0, 86'400})));
  cancel_timer(timers, arguments);
  if (timers.size() >= kMaxTimers)
    arguments.reject(fmt::format("there can be {} timers at once", kMaxTimers));
  timers.push_back({arguments.text("name", kMaxNameBytes), now + delay, repeats ? delay : 0});
}

void cancel_timer(std::vector<Timer>& timers, const Arguments& arguments) {
  const std::string name = arguments.text("name", kMaxNameBytes);
  std::erase_if(timers, [&](const Timer& timer) { return timer.name == name; });
}

std::optional<std::string> take_due_timer(std::vector<Timer>& timers, Tick now) {
  const auto timer =
      std::ranges::find_if(timers, [now](const Timer& each) { return each.due <= now; });
  if (timer == timers.end()) return std::nullopt;
  std::string name = timer->name;
  timer->due = now + timer->period;
  if (timer->period == 0) timers.erase(timer);
  return name;
}

}  // namespace redoubt::script
