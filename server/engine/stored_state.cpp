#include "server/engine/stored_state.hpp"

#include <fmt/format.h>

#include <optional>

namespace redoubt::engine {
namespace {

std::string_view closing_tag(const Layout& layout) {
  if (layout.parts.empty()) return "";
  return layout.tag == "{" ? "}" : "]";
}

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Recursion follows the current layout, so the text cannot drive it any deeper.
std::optional<Layout> consume_layout(std::string_view& text, const Layout& current) {
  if (!consume(text, current.tag)) return std::nullopt;
  Layout stored{current.tag};
  for (const Layout& part : current.parts) {
    if (!stored.parts.empty() && !consume(text, " ")) break;
    std::optional<Layout> read = consume_layout(text, part);
    if (!read) return std::nullopt;
    stored.parts.push_back(std::move(*read));
  }
  return consume(text, closing_tag(current)) ? std::optional(std::move(stored)) : std::nullopt;
}

}  // namespace

std::string Layout::text() const {
  std::string text = tag;
  for (const Layout& part : parts) {
    if (&part != &parts.front()) text += ' ';
    text += part.text();
  }
  return text += closing_tag(*this);
}

Result<Layout> Layout::parse_earlier(std::string_view text) const {
  std::string_view rest = text;
  std::optional<Layout> stored = consume_layout(rest, *this);
  if (stored && rest.empty()) return std::move(*stored);
  return fail("",
              fmt::format("its state has a field that this program does not know, at character {} "
                          "of its layout",
                          text.size() - rest.size()),
              "use a newer Redoubt");
}

}  // namespace redoubt::engine
