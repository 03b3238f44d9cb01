#include "server/admin/service.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <utility>

#include "server/admin/cluster_store.hpp"
#include "server/admin/daily_records.hpp"
#include "server/admin/database_file.hpp"
#include "server/admin/request_handler.hpp"
#include "server/admin/retention.hpp"
#include "server/admin/token.hpp"
#include "server/net/routes.hpp"

namespace redoubt::admin {
namespace {

using net::error_response;
using net::Status;

constexpr std::string_view kRoot = "/admin";

// The page's files are the same on every server, so they alone need no token.
std::optional<net::Response> page_file(EmbeddedFiles page, const net::Request& request) {
  const std::string name = request.path.size() <= kRoot.size() + 1
                               ? "index.html"
                               : request.path.substr(kRoot.size() + 1);
  const std::optional<std::string_view> file = find_embedded(page, name);
  if (!file || request.method != "GET") return std::nullopt;
  std::string body(*file);
  // The page's links are relative, so that a proxy may serve it under any path. Without the final
  // slash, a browser resolves them from the folder above.
  if (request.path == kRoot) boost::algorithm::replace_all(body, "=\"./", "=\"admin/");
  return net::Response{Status::ok, std::string(net::content_type_of(name)), std::move(body)};
}

const Command* command_at(std::string_view path) {
  return path.starts_with(kApiPrefix) ? find_command(path.substr(kApiPrefix.size())) : nullptr;
}

StoreKind store_kind(const AdminOptions& options) {
  if (options.cluster != nullptr) return StoreKind::cluster;
  return options.data_dir.empty() ? StoreKind::memory : StoreKind::file;
}

Result<std::unique_ptr<sql::Database>> open_store(const AdminOptions& options) {
  if (options.cluster != nullptr) return std::make_unique<ClusterStore>(*options.cluster);
  return open_database(options.data_dir);
}

Result<std::vector<std::string>> accepted_tokens(const AdminOptions& options) {
  using Tokens = std::vector<std::string>;
  if (options.token) return Tokens{*options.token};
  if (options.cluster != nullptr) return tokens_in_cluster(*options.cluster, options.data_dir);
  if (options.data_dir.empty()) return Tokens{};
  return token_of_folder(options.data_dir).map([](const std::optional<std::string>& token) {
    return token ? Tokens{*token} : Tokens{};
  });
}

}  // namespace

Result<std::unique_ptr<AdminService>> AdminService::open(AdminOptions options) {
  if (!options.data_dir.empty()) {
    std::error_code ignored;  // the next write there reports any failure
    std::filesystem::create_directories(options.data_dir, ignored);
    mark_cluster_use(options.data_dir, options.cluster != nullptr);
  }
  Result<std::unique_ptr<sql::Database>> store = open_store(options);
  if (!store) return fail(store.error());
  Result<BanList> bans = BanList::load(**store, options.now());
  if (!bans) return fail(bans.error());
  Result<std::vector<std::string>> tokens = accepted_tokens(options);
  if (!tokens) return fail(tokens.error());
  return std::make_unique<AdminService>(std::move(options), std::move(*store), std::move(*bans),
                                        std::move(*tokens));
}

AdminService::AdminService(AdminOptions options, std::unique_ptr<sql::Database> store, BanList bans,
                           std::vector<std::string> tokens)
    : options_(std::move(options)),
      tokens_(std::move(tokens)),
      bans_(std::move(bans)),
      database_(std::move(store), store_kind(options_)) {
  if (options_.webhook) {
    webhooks_ = std::make_unique<WebhookQueue>(database_, *options_.webhook, options_.now);
  }
}

AdminService::~AdminService() {
  if (webhooks_) webhooks_->stop();
}

void AdminService::record(const match::Outcome& outcome) {
  const UnixTime now = options_.now();
  Change change = add_result(outcome, now);
  if (database_.is_shared()) change.insert(change.begin(), require_ownership(outcome));
  if (const auto entry = add_daily_entry(outcome, now)) change.push_back(*entry);
  if (webhooks_) change.push_back(queue_webhook(outcome.config.id, now));
  database_.write(std::move(change));
  if (webhooks_) webhooks_->poll();
}

void AdminService::join_cluster(Peers& peers, host::Lobby& lobby, Post post) {
  peers_ = &peers;
  ban_sync_ = std::make_unique<BanSync>(bans_, database_, lobby, std::move(post), options_.now);
}

void AdminService::poll() {
  database_.retry();
  if (ban_sync_) ban_sync_->poll();
  if (webhooks_) webhooks_->poll();
}

void AdminService::prune() { admin::prune(database_, options_.now()); }

std::optional<std::string> AdminService::banned(const std::string& network,
                                                const std::string& account) {
  const Ban* found = bans_.find(network, account, options_.now());
  return found != nullptr ? std::optional(found->explanation()) : std::nullopt;
}

net::MoreRoutes AdminService::routes(host::Lobby& lobby, std::function<void()> drain) {
  return [this, &lobby, drain = std::move(drain)](const net::Request& request,
                                                  const net::Respond& respond) {
    if (request.path != kRoot && !request.path.starts_with(std::string(kRoot) + '/')) return false;
    const Command* command = command_at(request.path);
    if (const auto foreign = check_site(request)) {
      respond(error_response(*foreign));
    } else if (auto file = page_file(options_.page, request)) {
      respond(std::move(*file));
    } else if (const auto stranger = check_token(request, tokens_)) {
      respond(error_response(*stranger));
    } else if (command == nullptr) {
      respond(
          error_response({Status::not_found, "not_found", "there is nothing at " + request.path}));
    } else if (const auto given = accept_arguments(*command, request, respond)) {
      RequestHandler{*this, lobby, drain, *command, *given, request, respond}.serve();
    }
    return true;
  };
}

net::MoreRoutes AdminService::link_routes(host::Lobby& lobby) {
  return [this, &lobby](const net::Request& request, const net::Respond& respond) {
    const Command* command = command_at(request.path);
    if (command == nullptr || command->name == "drain") return false;  // which is never passed on
    if (const auto given = accept_arguments(*command, request, respond)) {
      RequestHandler{*this, lobby, nullptr, *command, *given, request, respond}.serve_here();
    }
    return true;
  };
}

}  // namespace redoubt::admin
