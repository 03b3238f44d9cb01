#include "server/admin/cluster_store.hpp"

#include <algorithm>
#include <vector>

#include "shared/core/text.hpp"

namespace redoubt::admin {
namespace {

constexpr std::chrono::milliseconds kPauseAfterTimeout{250};
// A connection that cannot be made times out sooner than a statement.
constexpr std::chrono::milliseconds kSlowFailure{500};

void make_storable(sql::Value& value) {
  if (auto* text = std::get_if<std::string>(&value)) *text = printable(*text);
  if (auto* texts = std::get_if<std::vector<std::string>>(&value)) {
    for (std::string& each : *texts) each = printable(each);
  }
}

}  // namespace

Result<sql::Rows> ClusterStore::transact(std::span<const sql::Statement> statements) {
  const Clock::time_point start = Clock::now();
  if (start < fails_until_) return fail(last_timeout_);
  std::vector<sql::Statement> storable(statements.begin(), statements.end());
  for (sql::Statement& statement : storable) {
    for (sql::Value& value : statement.values) make_storable(value);
  }
  Result<sql::Rows> rows = postgres_.transact(storable, timeout_);
  if (!rows && !sql::is_bad_data(rows.error()) &&
      Clock::now() - start >= std::min(timeout_, kSlowFailure)) {
    fails_until_ = Clock::now() + kPauseAfterTimeout;
    last_timeout_ = rows.error();
  }
  return rows;
}

}  // namespace redoubt::admin
