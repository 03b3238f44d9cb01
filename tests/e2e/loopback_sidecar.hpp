// The fake Agones sidecar, served on a loopback port.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "tests/fleet/fake_agones.hpp"

namespace redoubt::e2e {

class LoopbackSidecar {
 public:
  enum class Mood : std::uint8_t { well, hangs_up, returns_500 };

  // It has its port, but refuses connections until it is started.
  LoopbackSidecar();
  LoopbackSidecar(const LoopbackSidecar&) = delete;
  LoopbackSidecar& operator=(const LoopbackSidecar&) = delete;
  ~LoopbackSidecar();

  void start();
  void set(Mood mood);
  [[nodiscard]] std::string port() const;
  // The number of calls that it has deliberately failed.
  [[nodiscard]] int failed_calls() const;

  // A copy.
  [[nodiscard]] fleet::FakeAgones agones() const;
  void change(const std::function<void(fleet::FakeAgones& agones)>& how);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace redoubt::e2e
