// Builds the rows of the settings table: how each kind of value is parsed and shown.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <concepts>
#include <type_traits>

#include "server/config/settings.hpp"
#include "shared/core/file.hpp"
#include "shared/core/text.hpp"

namespace redoubt::config::setting_kinds {

using Kind = Setting::Kind;
using Words = std::vector<std::string>;

inline constexpr std::size_t kMaxSecretFileBytes = 4096;

// `Field` is a member of the settings, or of their limits.
template <auto Field>
auto& field(auto& settings) {
  if constexpr (std::invocable<decltype(Field), Settings&>) {
    return settings.*Field;
  } else {
    return settings.limits.*Field;
  }
}

template <auto Field>
Words show_text(const Settings& settings) {
  return (settings.*Field).empty() ? Words{} : Words{settings.*Field};
}

template <auto Field>
constexpr Setting text(std::string_view key, Kind kind, std::string_view placeholder,
                       std::string_view help) {
  const auto apply = [](Settings& settings, std::string_view value) -> Result<> {
    if (value.empty()) return fail("", "the value is empty");
    settings.*Field = value;
    return {};
  };
  return {key, kind, placeholder, help, apply, show_text<Field>};
}

template <auto Field>
constexpr Setting endpoint(std::string_view key, std::string_view help) {
  const auto apply = [](Settings& settings, std::string_view value) {
    return net::parse_endpoint(value).map([&](const auto& read) { settings.*Field = read; });
  };
  const auto show = [](const Settings& settings) {
    return (settings.*Field).host.empty() ? Words{} : Words{(settings.*Field).text()};
  };
  return {key, Kind::text, "HOST:PORT", help, apply, show};
}

// An integer setting. Durations are in seconds.
template <auto Field, int Min, int Max>
constexpr Setting count(std::string_view key, std::string_view help) {
  using Value = std::remove_reference_t<decltype(field<Field>(std::declval<Settings&>()))>;
  using Unit = std::conditional_t<std::is_arithmetic_v<Value>, Value, std::chrono::seconds>;
  const auto apply = [](Settings& settings, std::string_view value) -> Result<> {
    const std::optional<std::int64_t> read = parse_integer(value);
    if (!read || *read < Min || *read > Max) {
      return fail("",
                  fmt::format("{} is not a whole number from {} to {}", quote(value), Min, Max));
    }
    field<Field>(settings) = static_cast<Unit>(*read);
    return {};
  };
  const auto show = [](const Settings& settings) {
    return Words{std::to_string(static_cast<std::int64_t>(field<Field>(settings) / Unit{1}))};
  };
  return {key, Kind::integer, "N", help, apply, show, Min, Max};
}

// The position of the value among the names, which it matches in any letter case.
inline Result<std::size_t> choose(std::string_view value, const Words& names) {
  const auto found = std::ranges::find(names, lower_case(value));
  if (found == names.end()) return fail("", "unknown value " + quote(value), suggest(value, names));
  return static_cast<std::size_t>(found - names.begin());
}

template <auto Field>
constexpr Setting flag(std::string_view key, std::string_view help) {
  const auto apply = [](Settings& settings, std::string_view value) {
    return choose(value, {"false", "true", "0", "1", "no", "yes", "off", "on"})
        .map([&](std::size_t i) { settings.*Field = i % 2 == 1; });
  };
  const auto show = [](const Settings& settings) {
    return Words{settings.*Field ? "true" : "false"};
  };
  return {key, Kind::flag, "", help, apply, show};
}

// Items separated by commas or spaces. `Read` parses one to a Result, and `Show` formats one.
template <auto Field, auto Read, auto Show>
constexpr Setting list(std::string_view key, std::string_view placeholder, std::string_view help) {
  const auto apply = [](Settings& settings, std::string_view value) -> Result<> {
    std::string spaced(value);
    std::ranges::replace(spaced, ',', ' ');
    (settings.*Field).clear();
    for (std::string_view rest = spaced; !trim(rest).empty();) {
      const auto item = Read(take_word(rest));
      if (!item) return fail(item.error());
      (settings.*Field).push_back(*item);
    }
    return {};
  };
  const auto show = [](const Settings& settings) {
    Words words((settings.*Field).size());
    std::ranges::transform(settings.*Field, words.begin(), Show);
    return words;
  };
  return {key, Kind::list, placeholder, help, apply, show};
}

// No error quotes the value.
template <auto Field, std::size_t MinBytes, std::size_t MaxBytes>
Result<> set_secret(Settings& settings, std::string_view value) {
  const std::string_view secret = trim(value);
  if (secret.size() < MinBytes || secret.size() > MaxBytes) {
    return fail(
        "", fmt::format("it has {} bytes, and needs {} to {}", secret.size(), MinBytes, MaxBytes));
  }
  if (printable(secret) != secret) return fail("", "it is not one line of text in UTF-8");
  settings.*Field = secret;
  return {};
}

template <auto Field, std::size_t MinBytes, std::size_t MaxBytes>
constexpr Setting secret(std::string_view key, std::string_view help) {
  return {key, Kind::secret, "TEXT", help, set_secret<Field, MinBytes, MaxBytes>, show_text<Field>};
}

// The other way to give a secret. Its key is the secret's, followed by "_file".
template <auto Field, std::size_t MinBytes, std::size_t MaxBytes>
constexpr Setting secret_file(std::string_view key) {
  const auto apply = [](Settings& settings, std::string_view path) {
    return read_file(path, kMaxSecretFileBytes)
        .and_then([&](const std::string& bytes) {
          return set_secret<Field, MinBytes, MaxBytes>(settings, clean_text(bytes));
        })
        .map_error([&](const Error& error) {
          return Error{"", fmt::format("{}: {}", printable(path), error.cause), error.remedy};
        });
  };
  return {key,    Kind::secret_file,
          "FILE", "A file that holds it, which keeps it out of ps",
          apply,  [](const Settings&) { return Words{}; }};
}

}  // namespace redoubt::config::setting_kinds
