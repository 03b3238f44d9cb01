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

std::vector<std::string> take_due_timers(std::vector<Timer>& timers, Tick now) {
  std::vector<std::string> names;
  for (Timer& timer : timers) {
    if (timer.due > now) continue;
    names.push_back(timer.name);
    timer.due = now + timer.period;
  }
  std::erase_if(timers, [now](const Timer& timer) { return timer.due <= now; });
  return names;
}

}  // namespace redoubt::script
