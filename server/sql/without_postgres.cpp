// Takes the place of postgres.cpp where REDOUBT_POSTGRES is off, as for MinGW, which has no libpq.
#include <utility>

#include "server/sql/postgres.hpp"

namespace redoubt::sql {
namespace {

tl::unexpected<Error> not_built() {
  return fail("", "this program was built without PostgreSQL", "build it with REDOUBT_POSTGRES=ON");
}

}  // namespace

class Postgres::Connection {};

Result<std::unique_ptr<Postgres>> Postgres::connect(const std::string& /*url*/) {
  return not_built();
}

Postgres::Postgres(std::string url, std::string place)
    : url_(std::move(url)), place_(std::move(place)) {}

Postgres::~Postgres() = default;

Result<Rows> Postgres::transact(std::span<const Statement> /*statements*/, Timeout /*timeout*/) {
  return not_built();
}

Result<> Postgres::run_script(const std::string& /*script*/, Timeout /*timeout*/) {
  return not_built();
}

}  // namespace redoubt::sql
