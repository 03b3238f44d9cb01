// The fuzzer mutates record payloads; these helpers fix up the lengths and checksums.
#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "server/store/records.hpp"
#include "tests/fuzz/target.hpp"

namespace redoubt::fuzz {

template <class Payloads>
std::string sealed(const store::Format& format, const Payloads& payloads) {
  store::Bytes file = store::file_header(format);
  for (const std::string_view payload : payloads) store::append_record(file, copy_of(payload));
  return as_string(file);
}

inline std::vector<std::string> payloads_of(const std::string& file) {
  std::istringstream stream(file.substr(store::kFileHeaderBytes));
  store::RecordReader records(stream);
  std::vector<std::string> payloads;
  while (const auto record = records.next()) payloads.push_back(as_string(*record));
  return payloads;
}

}  // namespace redoubt::fuzz
