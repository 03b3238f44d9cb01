#include "server/sql/postgres.hpp"

#include <fmt/format.h>
#include <libpq-fe.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <map>
#include <utility>

#include "server/sql/postgres_values.hpp"
#include "shared/core/guarded.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/clock.hpp"

namespace redoubt::sql {
namespace {

using Socket = boost::asio::ip::tcp::socket;
using OwnedResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

constexpr std::size_t kMaxIdleConnections = 6;
constexpr int kBinary = 1;
// Without a synchronous commit, what was acknowledged as durable could be lost. A statement
// that waited for a lock for ever would keep its connection after we had given up on it.
constexpr const char* kSessionSetup = R"(
  SET search_path = redoubt;
  SET jit = off;
  SET lock_timeout = '1500ms';
  SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off')";

// libpq's messages have several lines, with tabs.
std::string one_line(std::string_view message) {
  std::string line;
  while (!trim(message).empty()) line.append(line.empty() ? "" : " ").append(take_word(message));
  return printable(line);
}

// libpq's own error would quote the URL. And where a password has an unescaped @ or /, libpq takes
// parts of it for the host, the port or the database, which errors do name.
Result<std::string> describe_url(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  std::map<std::string_view, std::string> given;
  for (const PQconninfoOption* each = options.get(); each != nullptr && each->keyword != nullptr;
       ++each) {
    if (each->val != nullptr) given[each->keyword] = each->val;
  }
  const std::string& port = given["port"];
  const std::string place = fmt::format("PostgreSQL at {}{}{}/{}", given["host"],
                                        port.empty() ? "" : ":", port, given["dbname"]);
  if (options && place.find('@') == std::string::npos &&
      port.find_first_not_of("0123456789,") == std::string::npos) {
    return printable(place);
  }
  return fail("", "this is not the address of a PostgreSQL database",
              "write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode the "
              "password's punctuation");
}

// The classes of SQLSTATE for a data exception, a violated constraint and an exceeded limit.
bool blames_data(const PGresult* result) {
  const char* code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const std::string_view kind = std::string_view(code != nullptr ? code : "").substr(0, 2);
  return kind == "22" || kind == "23" || kind == "54";
}

Rows rows_of(const PGresult* result) {
  Rows rows(PQntuples(result));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < PQnfields(result); ++column) {
      const std::string_view bytes(PQgetvalue(result, row, column),
                                   PQgetlength(result, row, column));
      rows[row].values.push_back(PQgetisnull(result, row, column) != 0
                                     ? Value()
                                     : decode_column(PQftype(result, column), bytes));
    }
  }
  return rows;
}

}  // namespace

// One thread at a time uses it. Its errors have no place.
class Postgres::Connection {
 public:
  void set_timeout(Timeout timeout) { timeout_ = timeout; }

  // Whether it can take another transaction. The server may have closed it since the last.
  [[nodiscard]] bool is_usable() {
    // The first read may bring only the notice that comes before the close.
    return is_in_step_ && PQconsumeInput(handle()) != 0 && PQconsumeInput(handle()) != 0;
  }
  [[nodiscard]] bool is_in_step() const { return is_in_step_; }

  // Only libpq's blocking call has a timeout for each host, after which it tries the next. The URL
  // overrides what comes before it.
  [[nodiscard]] Result<> open(const std::string& url) {
    const std::array<const char*, 5> keys{"fallback_application_name", "connect_timeout", "dbname",
                                          "client_encoding"};
    const std::array<const char*, 5> values{"redoubt", "2", url.c_str(), "UTF8"};
    handle_.reset(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1));
    if (PQstatus(handle()) != CONNECTION_OK) return failure();
    PQsetnonblocking(handle(), 1);
    PQsetNoticeProcessor(handle(), [](void*, const char*) {}, nullptr);
    return run_script(kSessionSetup).map([](const Rows&) {});
  }

  [[nodiscard]] Result<Rows> run_script(const char* script) {
    is_in_step_ = false;
    if (PQsendQuery(handle(), script) == 0) return failure();
    return receive(/*is_pipeline=*/false);
  }

  // The statements before a pipeline's sync are one transaction.
  [[nodiscard]] Result<Rows> transact(std::span<const Statement> statements) {
    is_in_step_ = false;
    bool is_queued = PQenterPipelineMode(handle()) != 0;
    for (const Statement& statement : statements) is_queued = is_queued && queue(statement);
    if (!is_queued || PQpipelineSync(handle()) == 0) return failure();
    Result<Rows> rows = receive(/*is_pipeline=*/true);
    is_in_step_ = is_in_step_ && PQexitPipelineMode(handle()) != 0;
    return rows;
  }

 private:
  [[nodiscard]] PGconn* handle() const { return handle_.get(); }
  [[nodiscard]] tl::unexpected<Error> failure() const {
    return fail("", one_line(PQerrorMessage(handle())));
  }

  [[nodiscard]] bool queue(const Statement& statement) {
    std::vector<Parameter> parameters;
    parameters.reserve(statement.values.size());
    std::vector<Oid> types;
    std::vector<const char*> data;
    std::vector<int> lengths;
    for (const Value& value : statement.values) {
      const auto& [type, bytes] = parameters.emplace_back(encode_parameter(value));
      types.push_back(type);
      data.push_back(bytes ? bytes->data() : nullptr);
      lengths.push_back(bytes ? static_cast<int>(bytes->size()) : 0);
    }
    const std::vector<int> formats(types.size(), kBinary);
    return PQsendQueryParams(handle(), statement.sql.text, static_cast<int>(types.size()),
                             types.data(), data.data(), lengths.data(), formats.data(),
                             kBinary) != 0;
  }

  // Returns the first error, or else the last rows.
  [[nodiscard]] Result<Rows> receive(bool is_pipeline) {
    deadline_ = Clock::now() + timeout_;
    Result<Rows> rows;
    while (true) {
      if (const Result<> ready = await_result(); !ready) return rows ? fail(ready.error()) : rows;
      const OwnedResult result(PQgetResult(handle()), PQclear);
      if (is_pipeline ? PQresultStatus(result.get()) == PGRES_PIPELINE_SYNC : !result) break;
      if (!result || !rows) continue;
      if (PQresultStatus(result.get()) != PGRES_FATAL_ERROR) {
        rows = rows_of(result.get());
      } else if (const char* cause = PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY)) {
        rows = fail("", one_line(cause), blames_data(result.get()) ? kBadDataRemedy : "");
      } else {
        return failure();
      }
    }
    is_in_step_ = true;
    return rows;
  }

  [[nodiscard]] Result<> await_result() {
    while (true) {
      const int unsent = PQflush(handle());
      if (unsent < 0 || PQstatus(handle()) == CONNECTION_BAD) return failure();
      if (unsent == 0 && PQisBusy(handle()) == 0) return {};
      if (Result<> ready = wait(unsent > 0 ? Socket::wait_write : Socket::wait_read); !ready) {
        return ready;
      }
      if (PQconsumeInput(handle()) == 0) return failure();
    }
  }

  [[nodiscard]] Result<> wait(Socket::wait_type wanted) {
    bool is_ready = false;
    Socket borrowed(io_, boost::asio::ip::tcp::v4(), PQsocket(handle()));
    borrowed.async_wait(wanted, [&](const boost::system::error_code& error) { is_ready = !error; });
    io_.restart();
    io_.run_until(deadline_);
    borrowed.release();
    io_.poll();  // the handler, if it was cancelled
    return is_ready ? Result<>() : fail("", "no answer came in time");
  }

  std::unique_ptr<PGconn, decltype(&PQfinish)> handle_{nullptr, PQfinish};
  boost::asio::io_context io_{1};
  Timeout timeout_{};
  Clock::time_point deadline_;
  bool is_in_step_ = false;  // every answer has been read
};

template <class Use>
Result<Rows> Postgres::with_connection(Timeout timeout, Use use) {
  std::unique_lock lock(mutex_);
  std::unique_ptr<Connection> connection;
  for (; !connection && !idle_.empty(); idle_.pop_back()) {
    if (idle_.back()->is_usable()) connection = std::move(idle_.back());
  }
  lock.unlock();

  const bool is_new = !connection;
  if (is_new) connection = std::make_unique<Connection>();
  connection->set_timeout(timeout);
  // Asio throws if no file descriptor is left.
  Result<Rows> rows = guarded([&] {
    return (is_new ? connection->open(url_) : Result<>()).and_then([&] {
      return use(*connection);
    });
  });
  if (!rows) rows.error().place = place_;

  lock.lock();
  if (!connection->is_in_step()) {
    idle_.clear();  // whatever broke this one has probably broken them too, perhaps in silence
  } else if (idle_.size() < kMaxIdleConnections) {
    idle_.push_back(std::move(connection));
  }
  return rows;
}

Result<std::unique_ptr<Postgres>> Postgres::connect(const std::string& url) {
  const Result<std::string> place = describe_url(url);
  if (!place) return fail(place.error());
  auto database = std::make_unique<Postgres>(url, *place);
  return database->run({"SELECT 1"}).map([&](const Rows&) { return std::move(database); });
}

Postgres::Postgres(std::string url, std::string place)
    : url_(std::move(url)), place_(std::move(place)) {}

Postgres::~Postgres() = default;

Result<Rows> Postgres::transact(std::span<const Statement> statements, Timeout timeout) {
  return with_connection(timeout, [&](Connection& each) { return each.transact(statements); });
}

Result<> Postgres::run_script(const std::string& script, Timeout timeout) {
  return with_connection(timeout, [&](Connection& each) { return each.run_script(script.c_str()); })
      .map([](const Rows&) {});
}

}  // namespace redoubt::sql
