// Lets a thread that may wait use the records, which have a thread of their own.
#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <type_traits>
#include <utility>

#include "server/admin/database.hpp"

namespace redoubt::daily {

// Returns the job's Result, or an error after a few seconds. The job may then still run, so it must
// own all that it uses.
template <class Job>
[[nodiscard]] auto query(admin::Database& database, Job job) {
  using Answer = std::invoke_result_t<Job, sql::Database&>;
  constexpr std::chrono::seconds kTimeout{4};
  const auto promise = std::make_shared<std::promise<Answer>>();
  std::future<Answer> answer = promise->get_future();
  database.use(
      [promise, job = std::move(job)](sql::Database& store) { promise->set_value(job(store)); });
  const bool is_ready = answer.wait_for(kTimeout) == std::future_status::ready;
  return is_ready ? answer.get() : Answer(fail("", "the database does not answer"));
}

}  // namespace redoubt::daily
