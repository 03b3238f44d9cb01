// A pack's files on disk, where the usual readers of maps and rules can open them.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "server/pack/mode_pack.hpp"
#include "shared/platform/temporary_folder.hpp"

namespace redoubt::pack {

// The pack must have passed check_layout(). It writes nothing if that would replace a file with
// other contents.
[[nodiscard]] Result<> write_files(const ModePack& pack, const std::filesystem::path& folder);

// The files are in a temporary folder, which goes with this object.
class ExtractedPack {
 public:
  // Fails if the rules or a map name a file that the pack does not hold, so that loading them opens
  // nothing else. `place` names the pack in errors.
  [[nodiscard]] static Result<ExtractedPack> extract(const ModePack& pack, std::string place);

  [[nodiscard]] std::string path_of(const std::string& file) const;
  // Rewrites the temporary paths as in "siege.rdm/rules/siege.toml".
  [[nodiscard]] std::string relabel(std::string text) const;
  [[nodiscard]] Error relabel(const Error& error) const;

 private:
  ExtractedPack(std::unique_ptr<platform::TemporaryFolder> folder, std::string place)
      : folder_(std::move(folder)), place_(std::move(place)) {}

  std::unique_ptr<platform::TemporaryFolder> folder_;
  std::string place_;
};

}  // namespace redoubt::pack
