#include "loadtest/bots/downloads.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "loadtest/bots/server_api.hpp"
#include "shared/core/text.hpp"
#include "shared/core/url.hpp"

namespace redoubt::loadtest {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxPageFiles = 32;
constexpr int kMaxTextureParts = 64;
// These two are the browser client's, at its high quality.
constexpr int kTextureSide = 4096;
constexpr std::array kTexturePauses{2s, 5s, 15s, 60s};

std::string_view attribute_in(std::string_view tag, const std::string& name) {
  const std::string lead = " " + name + "=\"";
  const std::size_t start = tag.find(lead);
  if (start == std::string_view::npos) return {};
  tag.remove_prefix(start + lead.size());
  return tag.substr(0, tag.find('"'));
}

Result<std::string> body_of(Result<client::HttpResponse> response, const std::string& url) {
  constexpr int kOk = 200;
  if (!response) return fail(response.error());
  if (response->status == kOk) return std::move(response->body);
  return fail(url, fmt::format("the server answered HTTP {}", response->status));
}

}  // namespace

std::vector<std::string> files_named_in(std::string_view html) {
  std::vector<std::string> paths;
  for (std::size_t at = html.find('<');
       at != std::string_view::npos && paths.size() < kMaxPageFiles; at = html.find('<', at + 1)) {
    const std::string_view tag = html.substr(at, html.find_first_of("<>", at + 1) - at);
    if (!tag.starts_with("<link ") && !tag.starts_with("<script ")) continue;
    const std::string name(attribute_in(tag, tag.starts_with("<link ") ? "href" : "src"));
    const bool is_beside_page = !name.empty() && percent_encode(name) == name;
    if (is_beside_page && std::ranges::count(paths, "/" + name) == 0) paths.push_back("/" + name);
  }
  return paths;
}

void Downloads::fetch(const std::string& path, Fetched fetched) {
  client::HttpRequest request = request_to(path, context_.options, client_);
  ++link_.seed;
  request.link = link_;
  client::fetch(context_.io, server_, std::move(request),
                [weak = weak_from_this(), path, fetched = std::move(fetched),
                 sent = Clock::now()](Result<client::HttpResponse> response) {
                  const auto self = weak.lock();
                  if (!self) return;
                  const Result<std::string> body =
                      body_of(std::move(response), self->server_.text() + path);
                  Stats& stats = self->context_.stats;
                  ++stats.fetches;
                  if (body) {
                    stats.bytes_fetched += body->size();
                    stats.fetch_latency.record(Clock::now() - sent);
                  } else {
                    ++stats.fetch_errors;
                  }
                  fetched(body);
                });
}

void Downloads::load_page(PageLoaded loaded) {
  page_loaded_ = std::move(loaded);
  files_awaited_ = 1;
  fetch("/", [this](const Result<std::string>& page) {
    for (const std::string& path : files_named_in(page.value_or(""))) {
      ++files_awaited_;
      fetch(path, [this](const Result<std::string>& file) { on_file(file); });
    }
    on_file(page);
  });
}

void Downloads::on_file(const Result<std::string>& body) {
  if (!body) page_error_ = body.error();
  if (--files_awaited_ == 0)
    std::exchange(page_loaded_, nullptr)(std::exchange(page_error_, std::nullopt));
}

void Downloads::load_texture(std::string_view game, std::string_view map, bool is_cached) {
  texture_path_ = fmt::format("/api/textures?map={}&side={}", percent_encode(map), kTextureSide);
  if (game != kDefaultGame) texture_path_ += "&game=" + percent_encode(game);
  texture_is_cached_ = is_cached;
  describe_texture();
}

void Downloads::advance(Clock::time_point now) {
  if (now < retry_at_) return;
  retry_at_ = Clock::time_point::max();
  describe_texture();
}

void Downloads::describe_texture() {
  fetch(texture_path_, [this](const Result<std::string>& body) {
    if (!body) {
      retry_texture(body.error());
      return;
    }
    auto json = nlohmann::json::parse(*body, nullptr, /*allow_exceptions=*/false);
    const bool is_answer = json.is_object() && json.contains("texture");
    if (is_answer && json["texture"].is_null()) return;  // the server does not host this map
    if (!is_answer || !json["texture"].is_object() || !json["texture"]["hash"].is_string() ||
        !json["texture"]["parts"].is_number_unsigned() ||
        json["texture"]["parts"] > kMaxTextureParts) {
      ++context_.stats.fetch_errors;
      context_.stats.add_error("a texture's description is malformed");
    } else if (!texture_is_cached_) {
      fetch_part(json["texture"]["hash"].get<std::string>(), 0,
                 json["texture"]["parts"].get<int>());
    }
  });
}

void Downloads::fetch_part(const std::string& hash, int part, int parts) {
  if (part == parts) return;
  fetch(fmt::format("/api/textures/{}/{}", percent_encode(hash), part),
        [this, hash, part, parts](const Result<std::string>& body) {
          body ? fetch_part(hash, part + 1, parts) : retry_texture(body.error());
        });
}

void Downloads::retry_texture(const Error& error) {
  if (texture_failures_ < kTexturePauses.size()) {
    retry_at_ = Clock::now() + kTexturePauses.at(texture_failures_++);
  } else {
    context_.stats.add_error("no texture came: " + error.message());
  }
}

}  // namespace redoubt::loadtest
