// The permanent records: match results and the audit log.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "server/admin/calendar.hpp"
#include "server/admin/database.hpp"
#include "server/match/outcome.hpp"

namespace redoubt::admin {

using Json = nlohmann::ordered_json;

// Older results are deleted.
inline constexpr std::int64_t kMaxResults = 1'000'000;

struct AuditEntry {
  UnixTime time = 0;
  std::string peer;  // the address that the request came from
  std::string action;
  std::string summary;
};

// The newest rows whose ids are below `before`.
struct Page {
  std::int64_t limit = 0;
  std::int64_t before = 0;
};

// Idempotent, since a match recovered after its end reports its result again.
[[nodiscard]] Change add_result(const match::Outcome& outcome, UnixTime now);
[[nodiscard]] Statement add_audit_entry(const AuditEntry& entry);

// Arrays, newest first.
[[nodiscard]] Result<Json> read_results(Sqlite& sqlite, Page page);
[[nodiscard]] Result<Json> read_audit_log(Sqlite& sqlite, Page page);

}  // namespace redoubt::admin
