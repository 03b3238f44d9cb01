#include "loadtest/bots/history_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace redoubt::loadtest {

HistoryFile::HistoryFile(std::string path, std::uint64_t max_bytes)
    : path_(std::move(path)), max_bytes_(max_bytes), file_(path_, std::ios::binary) {
  note_system_error();
  append(R"({"event":"header","version":1})");
}

void HistoryFile::append(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  if (error_) return;
  bytes_ += line.size() + 1;
  if (bytes_ > max_bytes_) {
    error_ = Error{path_, fmt::format("the history has reached its limit of {} bytes", max_bytes_),
                   "make the run shorter or smaller"};
    return;
  }
  file_ << line << '\n' << std::flush;
  note_system_error();
}

Result<> HistoryFile::check() {
  const std::scoped_lock lock(mutex_);
  return error_ ? fail(*error_) : Result<>();
}

void HistoryFile::note_system_error() {
  if (!file_)
    error_ = Error{path_, "cannot write the file: " + std::generic_category().message(errno)};
}

}  // namespace redoubt::loadtest
