// Who may read the files that we store.
#include "shared/platform/disk.hpp"

#include <gtest/gtest.h>

#include <array>

#include "shared/platform/os_differences.hpp"
#include "tests/support/scratch_folder.hpp"

#ifdef _WIN32
#include <aclapi.h>
#include <sddl.h>

#include "shared/platform/windows/file_access.hpp"
#endif

namespace redoubt::platform {
namespace {

// On Windows, what is made in the folder from now on inherits that.
void let_everyone_read(const std::filesystem::path& path) {
#ifdef _WIN32
  PSECURITY_DESCRIPTOR made = nullptr;
  ASSERT_TRUE(ConvertStringSecurityDescriptorToSecurityDescriptorW(
      L"D:(A;OICI;FA;;;WD)", SDDL_REVISION_1, &made, nullptr));
  const Descriptor descriptor(made);
  ASSERT_TRUE(SetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, descriptor.get()));
#else
  std::filesystem::permissions(path, std::filesystem::perms::all);
#endif
}

TEST(StoredFiles, AreTheirOwnersAloneInAFolderThatEveryoneCanRead) {
  const ScratchFolder folder;
  let_everyone_read(folder.path());
  ASSERT_TRUE(replace_file(folder.path("secret"), std::array<std::uint8_t, 1>{7}));
  EXPECT_FALSE(others_can_read(folder.path("secret")));
  let_everyone_read(folder.write("public", "text"));
  EXPECT_TRUE(others_can_read(folder.path("public")));
#ifdef _WIN32
  drop_inherited_access(folder.path("public"));
  EXPECT_FALSE(others_can_read(folder.path("public")));
#endif
}

}  // namespace
}  // namespace redoubt::platform
