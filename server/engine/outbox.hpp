// How a parallel stage affects anything outside its own partition, without a lock.
#pragma once

#include <cstddef>
#include <vector>

namespace redoubt::engine {

// A list of messages for each partition, which only that partition's task writes. Readers see them
// in partition order, so the merged order never depends on which thread ran what.
template <class Message>
class Outbox {
 public:
  explicit Outbox(std::size_t partitions) : boxes_(partitions) {
    for (Box& box : boxes_) box.messages.reserve(kUsualMessages);
  }

  [[nodiscard]] std::vector<Message>& of(std::size_t partition) {
    return boxes_[partition].messages;
  }
  [[nodiscard]] const std::vector<Message>& of(std::size_t partition) const {
    return boxes_[partition].messages;
  }

  // For the first writer in a tick: the partition's list, without the last tick's messages.
  std::vector<Message>& open(std::size_t partition) {
    of(partition).clear();
    return of(partition);
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const Box& box : boxes_) {
      for (const Message& message : box.messages) visit(message);
    }
  }

 private:
  static constexpr std::size_t kUsualMessages = 16;

  struct alignas(64) Box {  // a cache line to itself
    std::vector<Message> messages;
  };

  std::vector<Box> boxes_;
};

}  // namespace redoubt::engine
