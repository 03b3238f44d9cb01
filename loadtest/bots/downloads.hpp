// What a browser fetches over HTTP on a visit: the page with its files, and the ground's texture.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loadtest/bots/run_context.hpp"

namespace redoubt::loadtest {

// The paths of the first 32 files on the same server that a page's link and script elements name.
[[nodiscard]] std::vector<std::string> files_named_in(std::string_view html);

// Once it is destroyed, answers that are still on their way are ignored.
class Downloads : public std::enable_shared_from_this<Downloads> {
 public:
  // It may destroy this object.
  using PageLoaded = std::function<void(const std::optional<Error>& error)>;

  Downloads(RunContext& context, Url server, int client, client::LinkDelay link)
      : context_(context), server_(std::move(server)), client_(client), link_(link) {}

  // The page, and then its files side by side.
  void load_page(PageLoaded loaded);
  // Its description and, unless they are cached, its parts one at a time.
  void load_texture(std::string_view game, std::string_view map, bool is_cached);
  // Tries a texture again once its pause is over.
  void advance(Clock::time_point now);

 private:
  using Fetched = std::function<void(const Result<std::string>& body)>;

  void fetch(const std::string& path, Fetched fetched);
  void on_file(const Result<std::string>& body);
  void describe_texture();
  void fetch_part(const std::string& hash, int part, int parts);
  void retry_texture(const Error& error);

  RunContext& context_;
  Url server_;
  int client_;
  client::LinkDelay link_;

  PageLoaded page_loaded_;
  std::size_t files_awaited_ = 0;
  std::optional<Error> page_error_;

  std::string texture_path_;
  bool texture_is_cached_ = false;
  std::size_t texture_failures_ = 0;
  Clock::time_point retry_at_ = Clock::time_point::max();
};

}  // namespace redoubt::loadtest
