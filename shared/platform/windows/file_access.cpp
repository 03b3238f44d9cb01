#include "shared/platform/windows/file_access.hpp"

#include <aclapi.h>
#include <sddl.h>

#include <cstddef>
#include <string>
#include <vector>

#include "shared/platform/os_differences.hpp"

namespace redoubt::platform {
namespace {

namespace fs = std::filesystem;

// The user whom this process runs as. An elevated process's files are owned by the Administrators
// group, so a file's owner would not do.
class ProcessUser {
 public:
  ProcessUser() {
    HANDLE opened = nullptr;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened)) return;
    const Handle token = own(opened);
    auto size = static_cast<DWORD>(bytes_.size());
    is_known_ = GetTokenInformation(token.get(), TokenUser, bytes_.data(), size, &size) != FALSE;
  }

  // Null if it could not be found.
  [[nodiscard]] PSID sid() const {
    return is_known_ ? reinterpret_cast<const TOKEN_USER*>(bytes_.data())->User.Sid : nullptr;
  }

 private:
  std::vector<std::byte> bytes_ =
      std::vector<std::byte>(sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE);
  bool is_known_ = false;
};

struct FileAccess {
  Descriptor descriptor;  // null if it could not be read; the others point into it
  PSID owner = nullptr;
  PACL list = nullptr;
};

FileAccess access_of(const fs::path& file) {
  FileAccess access;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  const DWORD status = GetNamedSecurityInfoW(
      file.c_str(), SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
      &access.owner, nullptr, &access.list, nullptr, &descriptor);
  if (status == ERROR_SUCCESS) access.descriptor.reset(descriptor);
  return access;
}

bool is_same(PSID one, PSID other) { return other != nullptr && EqualSid(one, other) != FALSE; }

}  // namespace

Descriptor owner_only_descriptor() {
  const ProcessUser user;
  wchar_t* sid = nullptr;
  if (user.sid() == nullptr || !ConvertSidToStringSidW(user.sid(), &sid)) return nullptr;
  const std::unique_ptr<wchar_t, LocalFreer> sid_text(sid);
  // A protected list, whose one entry allows that user all access to the file.
  const std::wstring text = L"D:P(A;;FA;;;" + std::wstring(sid_text.get()) + L")";
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(text.c_str(), SDDL_REVISION_1,
                                                            &descriptor, nullptr)) {
    return nullptr;
  }
  return Descriptor(descriptor);
}

void drop_inherited_access(const fs::path& file) {
  const FileAccess access = access_of(file);
  SECURITY_DESCRIPTOR_CONTROL control = 0;
  DWORD revision = 0;
  if (!access.descriptor ||
      !GetSecurityDescriptorControl(access.descriptor.get(), &control, &revision) ||
      (control & SE_DACL_PROTECTED) != 0) {
    return;
  }
  // Wine's SetNamedSecurityInfoW reports success here, and leaves the file open to others.
  if (const Descriptor owner_only = owner_only_descriptor())
    SetFileSecurityW(file.c_str(), DACL_SECURITY_INFORMATION, owner_only.get());
}

bool others_can_read(const fs::path& file) {
  const FileAccess access = access_of(file);
  if (!access.descriptor) return false;
  if (access.list == nullptr) return true;  // a file with no list is open to everyone
  const ProcessUser user;
  for (DWORD index = 0; index < access.list->AceCount; ++index) {
    void* found = nullptr;
    if (!GetAce(access.list, index, &found)) continue;
    auto* entry = static_cast<ACCESS_ALLOWED_ACE*>(found);
    if (entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE ||
        (entry->Mask & (FILE_READ_DATA | GENERIC_READ | GENERIC_ALL)) == 0) {
      continue;
    }
    PSID who = &entry->SidStart;
    const bool is_trusted = is_same(who, user.sid()) || is_same(who, access.owner) ||
                            IsWellKnownSid(who, WinLocalSystemSid) != FALSE ||
                            IsWellKnownSid(who, WinBuiltinAdministratorsSid) != FALSE;
    if (!is_trusted) return true;
  }
  return false;
}

}  // namespace redoubt::platform
