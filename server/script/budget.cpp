#include "server/script/budget.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>

#include "server/script/limits.hpp"
#include "server/script/lua.hpp"

namespace redoubt::script {
namespace {

constexpr int kInstructionsPerCheck = 500;
// What Lua adds to a string's bytes.
constexpr std::size_t kStringOverheadBytes = 25;

}  // namespace

Budget::Budget(std::function<double()> cpu_seconds)
    : cpu_seconds_(std::move(cpu_seconds)), lua_(lua_newstate(allocate, this)) {
  if (lua_ == nullptr) throw std::bad_alloc();
}

Budget::~Budget() { lua_close(lua_); }

Budget& Budget::of(lua_State* lua) {
  void* self = nullptr;
  lua_getallocf(lua, &self);
  return *static_cast<Budget*>(self);
}

void Budget::start_tick() {
  started_s_.reset();
  exceeded_ = Limit::none;
  exceeded_by_ = nullptr;
  exceeded_at_line_ = 0;
  renew_counts();
  instructions_at_clock_ = 0;
  lua_sethook(lua_, on_instructions, LUA_MASKCOUNT, kInstructionsPerCheck);
}

void Budget::renew_counts() {
  instructions_at_clock_ -= std::exchange(instructions_, 0);
  allocated_bytes_ = 0;
}

void Budget::charge(double instructions, const char* what) {
  if (exceeded_ == Limit::none && instructions > kMaxInstructions / 10.0 &&
      instructions_ + instructions > kMaxInstructions)
    exceeded_by_ = what;
  count(std::max(0.0, instructions));
  if (exceeded_ == Limit::none) return;
  if (exceeded_at_line_ == 0) exceeded_at_line_ = current_line(lua_);
  throw ScriptError("over budget");
}

std::optional<Budget::Overrun> Budget::overrun() const {
  std::string cause;
  switch (exceeded_) {
    case Limit::none:
      return std::nullopt;
    case Limit::instructions:
      cause = exceeded_by_ != nullptr
                  ? fmt::format("{} could take more than the {} instructions of one tick",
                                exceeded_by_, kMaxInstructions)
                  : fmt::format("the script ran more than {} instructions in one tick",
                                kMaxInstructions);
      break;
    case Limit::memory:
      cause = fmt::format("the script took more than {} MiB of memory in one tick",
                          kMaxAllocatedBytes >> 20U);
      break;
    case Limit::string:
      cause = fmt::format("a string is longer than {} bytes, which is all the memory one may take",
                          kMaxStringBytes);
      break;
    case Limit::time:
      cause = fmt::format("the script ran for more than {} s in one tick", kMaxCpuSeconds);
      break;
  }
  return Overrun{cause, exceeded_at_line_};
}

// It counts what is allocated, and not what is alive, so the collector's timing hardly matters.
// Past the limit it still succeeds, and the next instruction fails, which knows its line.
void* Budget::allocate(void* self, void* block, std::size_t old_size, std::size_t size) {
  // NOLINTBEGIN(cppcoreguidelines-no-malloc): Lua asks for realloc's behaviour.
  if (size == 0) {
    std::free(block);
    return nullptr;
  }
  Budget& budget = *static_cast<Budget*>(self);
  // For a new block, `old_size` is the type of its object.
  if (block == nullptr && old_size == LUA_TSTRING && size > kMaxStringBytes + kStringOverheadBytes)
    budget.exceed(Limit::string);
  const std::size_t growth = size - std::min(size, block == nullptr ? 0 : old_size);
  if (budget.allocated_bytes_ + growth > kMaxAllocatedBytes) budget.exceed(Limit::memory);
  if (budget.allocated_bytes_ + growth > 2 * kMaxAllocatedBytes) return nullptr;
  budget.allocated_bytes_ += growth;
  return std::realloc(block, size);
  // NOLINTEND(cppcoreguidelines-no-malloc)
}

void Budget::on_instructions(lua_State* lua, lua_Debug* /*frame*/) {
  Budget& budget = of(lua);
  budget.count(kInstructionsPerCheck);
  if (budget.exceeded_ == Limit::none) return;
  if (budget.exceeded_at_line_ == 0) budget.exceeded_at_line_ = current_line(lua);
  lua_pushnil(lua);
  lua_error(lua);
}

// A short tick ends before the clock is first read.
void Budget::count(double instructions) {
  instructions_ += instructions;
  if (instructions_ > kMaxInstructions) exceed(Limit::instructions);
  if (instructions_ - instructions_at_clock_ < kInstructionsPerCheck) return;
  instructions_at_clock_ = instructions_;
  const double now_s = cpu_seconds_();
  if (!started_s_) started_s_ = now_s;
  if (now_s - *started_s_ > kMaxCpuSeconds) exceed(Limit::time);
}

// Setting a hook is safe at any point, even inside the allocator.
void Budget::exceed(Limit limit) {
  if (exceeded_ != Limit::none) return;
  exceeded_ = limit;
  lua_sethook(lua_, on_instructions, LUA_MASKCOUNT, 1);
}

}  // namespace redoubt::script
