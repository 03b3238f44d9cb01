// Joins a target's readers to libFuzzer.
#include "tests/fuzz/target.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <span>

#include "shared/core/file.hpp"
#include "shared/core/hash.hpp"
#include "shared/core/text.hpp"
#include "tests/fuzz/mutators.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t max_size);

namespace redoubt::fuzz {
namespace {

constexpr std::string_view kMark = "<cut>";

[[noreturn]] void stop(std::string_view why) {
  fmt::print(stderr, "fuzz: {}\n", printable(why));
  std::abort();
}

class Target {
 public:
  // A reader that accepts next to nothing is being tried only at its front door.
  ~Target() {
    for (std::size_t i = 0; i < readers_.size(); ++i) {
      if (tallies_[i].tried == 0) continue;
      fmt::print(stderr, "reader {}: accepted {} of {}\n", readers_[i].name, tallies_[i].accepted,
                 tallies_[i].tried);
    }
  }

  // Whether the input may join the corpus. Text and tables can be wrong in so many ways that those
  // inputs would crowd out the sound ones, from which the deep checks are a step away. So only a
  // sample may.
  bool read(std::string_view input) {
    const std::size_t i = take_reader(input);
    ++tallies_[i].tried;
    if (readers_[i].read(input)) {
      ++tallies_[i].accepted;
      tallies_[i].last_accepted = input;
      return true;
    }
    return readers_[i].form == Form::binary ||
           hash_bytes(std::as_bytes(std::span(input))) % 64 == 0;
  }

  std::size_t mutate(std::span<char> room, std::size_t size, Random random) const {
    if (random.below(4) == 0) size = turn_to_any_reader(room, random);
    std::string_view input(room.data(), size);
    const Form form = readers_[take_reader(input)].form;
    if (form == Form::binary || input.empty() || random.below(5) < 2) {
      return LLVMFuzzerMutate(room.data(), size, room.size());
    }
    if (form == Form::tables) {
      const std::vector<std::string_view> pieces = pieces_of(input);
      const std::string_view piece = pieces[random.below(pieces.size())];
      mutate_table(room.subspan(piece.data() - room.data(), piece.size()), random);
      return size;
    }
    std::string text(input);
    mutate_text(text, random);
    return 1 + text.copy(room.data() + 1, room.size() - 1);
  }

  void write_seeds(const std::filesystem::path& folder) const {
    for (std::size_t i = 0; i < readers_.size(); ++i) {
      int number = 0;
      for (const std::string& seed : readers_[i].seeds) {
        const std::string name = fmt::format("{}-{}", readers_[i].name, ++number);
        if (!readers_[i].read(seed)) stop("the seed " + name + " is refused");
        const Result<> written = write_file(folder / name, static_cast<char>(i) + seed);
        if (!written) stop(written.error().message());
      }
    }
  }

 private:
  struct Totals {
    std::uint64_t tried = 0;
    std::uint64_t accepted = 0;
    std::string last_accepted;
  };

  // libFuzzer favours the reader with the most branches, and would starve the rest.
  std::size_t turn_to_any_reader(std::span<char> room, Random& random) const {
    const std::size_t i = random.below(readers_.size());
    const std::vector<std::string>& seeds = readers_[i].seeds;
    const std::string& sound =
        random.below(4) == 0 ? seeds[random.below(seeds.size())] : tallies_[i].last_accepted;
    room[0] = static_cast<char>(i);
    return 1 + sound.copy(room.data() + 1, room.size() - 1);
  }

  std::size_t take_reader(std::string_view& input) const {
    return take<std::uint8_t>(input) % readers_.size();
  }

  std::vector<Reader> readers_ = readers();
  std::vector<Totals> tallies_{readers_.size()};
};

Target& target() {
  static Target only;
  return only;
}

}  // namespace

std::string fixture(std::string_view path) {
  Result<std::string> bytes = read_file(path, kMebibyte);
  if (!bytes) stop(bytes.error().message());
  return std::move(*bytes);
}

void check_refusal(const Error& error) {
  const std::string message = error.message();
  if (error.place.empty() || error.cause.empty() || printable(message) != message) {
    stop("a poor refusal: " + message);
  }
}

std::string joined(const std::vector<std::string>& pieces) {
  std::string bytes;
  for (const std::string& piece : pieces) bytes.append(piece).append(kMark);
  return bytes;
}

std::vector<std::string_view> pieces_of(std::string_view bytes) {
  std::vector<std::string_view> pieces;
  while (!bytes.empty()) {
    pieces.push_back(bytes.substr(0, bytes.find(kMark)));
    bytes.remove_prefix(std::min(bytes.size(), pieces.back().size() + kMark.size()));
  }
  return pieces;
}

std::uint32_t choose(std::string_view& choices, std::uint32_t most) {
  const auto first = take<std::uint8_t>(choices);
  std::uint64_t number = first;
  if (first >= 0xF8) {
    number = UINT32_MAX - (0xFFU - first);
  } else if (first >= 0xF0) {
    number = take<std::uint32_t>(choices);
  }
  return number % (most + std::uint64_t{1});
}

std::string noise(std::uint64_t seed, std::size_t pieces, std::size_t bytes_each) {
  Random random(seed);
  std::vector<std::string> all(pieces, std::string(bytes_each, 0));
  for (std::string& piece : all) {
    for (char& byte : piece) byte = static_cast<char>(random.next());
  }
  return joined(all);
}

}  // namespace redoubt::fuzz

// NOLINTBEGIN(readability-identifier-naming)

// With --write-seeds=FOLDER, the program does only that.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  constexpr std::string_view kFlag = "--write-seeds=";
  const auto& target = redoubt::fuzz::target();
  for (const std::string_view argument : std::span(*arguments, *count)) {
    if (!argument.starts_with(kFlag)) continue;
    target.write_seeds(argument.substr(kFlag.size()));
    std::exit(0);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  return redoubt::fuzz::target().read({bytes, size}) ? 0 : -1;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  return redoubt::fuzz::target().mutate({bytes, max_size}, size, redoubt::Random(seed));
}

// NOLINTEND(readability-identifier-naming)
