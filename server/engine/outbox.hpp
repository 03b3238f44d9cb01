// How a parallel stage affects anything outside its own partition, without a lock.
#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace redoubt::engine {

// A list of messages for each partition, which only that partition's task writes. Readers see them
// in partition order, so the merged order never depends on which thread ran what. A bit marks each
// list that is in use, so clearing and reading do not touch the others.
template <class Message>
class Outbox {
 public:
  explicit Outbox(std::size_t partitions) : boxes_(partitions), in_use_((partitions + 63) / 64) {
    for (Box& box : boxes_) box.messages.reserve(kUsualMessages);
  }

  // The first stage that writes in a tick calls this before it forks.
  void clear() {
    for (Word& word : in_use_) word.store(0, std::memory_order_relaxed);
  }

  [[nodiscard]] std::vector<Message>& open(std::size_t partition) {
    std::vector<Message>& messages = boxes_[partition].messages;
    if (!is_open(partition)) {
      in_use_[partition / 64].fetch_or(bit_of(partition), std::memory_order_relaxed);
      messages.clear();
    }
    return messages;
  }

  void add(std::size_t partition, const Message& message) { open(partition).push_back(message); }

  void add_all(std::size_t partition, std::span<const Message> messages) {
    for (const Message& message : messages) add(partition, message);
  }

  [[nodiscard]] bool is_open(std::size_t partition) const {
    return (in_use_[partition / 64].load(std::memory_order_relaxed) & bit_of(partition)) != 0;
  }

  [[nodiscard]] std::span<const Message> of(std::size_t partition) const {
    return is_open(partition) ? boxes_[partition].messages : std::span<const Message>();
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t word = 0; word < in_use_.size(); ++word) {
      for (std::uint64_t bits = in_use_[word]; bits != 0; bits &= bits - 1) {
        for (const Message& message : boxes_[(word * 64) + std::countr_zero(bits)].messages)
          visit(message);
      }
    }
  }

 private:
  using Word = std::atomic<std::uint64_t>;

  static constexpr std::size_t kUsualMessages = 16;

  struct alignas(64) Box {  // a cache line to itself
    std::vector<Message> messages;
  };

  static std::uint64_t bit_of(std::size_t partition) {
    return std::uint64_t{1} << (partition % 64);
  }

  std::vector<Box> boxes_;
  std::vector<Word> in_use_;
};

}  // namespace redoubt::engine
