// The permanent records: match results and the audit log.
#pragma once

#include <cstdint>
#include <limits>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "server/admin/calendar.hpp"
#include "server/admin/database.hpp"
#include "server/match/outcome.hpp"

namespace redoubt::admin {

using Json = nlohmann::ordered_json;

struct AuditEntry {
  UnixTime time = 0;
  std::string peer;  // the address that the request came from
  std::string action;
  std::string summary;
};

// The newest rows whose ids are below `before`.
struct Page {
  std::int64_t limit = 50;
  std::int64_t before = std::numeric_limits<std::int64_t>::max();
};

// The first result of a match stands, since one that is recovered after its end reports again.
[[nodiscard]] Change add_result(const match::Outcome& outcome, UnixTime now);
// In a cluster, makes the store refuse a change unless this server still owns the match.
[[nodiscard]] sql::Statement require_ownership(const match::Outcome& outcome);
[[nodiscard]] sql::Statement add_audit_entry(const AuditEntry& entry);

// Arrays, newest first.
[[nodiscard]] Result<Json> read_results(sql::Database& store, Page page);
[[nodiscard]] Result<Json> read_audit_log(sql::Database& store, Page page);
// Null if the match has none.
[[nodiscard]] Result<Json> read_result(sql::Database& store, const std::string& match_id);

}  // namespace redoubt::admin
