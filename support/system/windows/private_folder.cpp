#include "support/system/private_folder.hpp"

#include "support/system/windows/win32.hpp"

#include <memory>

#include <aclapi.h>
#include <sddl.h>

namespace sheaf {
namespace {

using local_memory = std::unique_ptr<void, decltype(&LocalFree)>;

class own_user {
public:
  own_user() {
    HANDLE token = nullptr;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return;
    DWORD size = 0;
    GetTokenInformation(token, TokenUser, &m_record, sizeof m_record, &size);
    CloseHandle(token);
  }
  own_user(const own_user &) = delete;
  own_user &operator=(const own_user &) = delete;

  /// Null if the system does not tell.
  PSID id() const { return m_record.user.User.Sid; }

  /// The system and its administrators can change any file anyway.
  bool trusts(PSID other) const {
    return (id() && EqualSid(other, id())) || IsWellKnownSid(other, WinLocalSystemSid) ||
           IsWellKnownSid(other, WinBuiltinAdministratorsSid) ||
           IsWellKnownSid(other, WinCreatorOwnerSid) ||
           IsWellKnownSid(other, WinCreatorOwnerRightsSid);
  }

private:
  struct {
    TOKEN_USER user;
    std::byte room[SECURITY_MAX_SID_SIZE];
  } m_record{};
};

bool is_missing() {
  return GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND;
}

bool make_folders(const std::wstring &path, SECURITY_ATTRIBUTES *rights) {
  const auto make = [&] {
    return CreateDirectoryW(path.c_str(), rights) || GetLastError() == ERROR_ALREADY_EXISTS;
  };
  if (make()) return true;
  const std::size_t slash = path.rfind(L'\\');
  return is_missing() && slash != path.npos && make_folders(path.substr(0, slash), nullptr) &&
         make();
}

/// The folder inherits no rights, and gives all of its own to the user and to the system.
bool make_private_folder(const std::string &path) {
  const std::wstring rules = to_utf16("D:P(A;OICI;FA;;;" + user_identity() + ")(A;OICI;FA;;;SY)");
  SECURITY_ATTRIBUTES rights{sizeof rights, nullptr, FALSE};
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1,
                                                            &rights.lpSecurityDescriptor, nullptr))
    return false;
  const local_memory cleanup(rights.lpSecurityDescriptor, LocalFree);
  return make_folders(system_path(path), &rights);
}

bool lets_others_write(PACL rules, const own_user &user) {
  constexpr DWORD changes = FILE_ADD_FILE | FILE_APPEND_DATA | FILE_DELETE_CHILD | WRITE_DAC |
                            WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
  if (!rules) return true;
  void *next = nullptr;
  for (DWORD index = 0; index < rules->AceCount && GetAce(rules, index, &next); ++index)
    if (auto *const rule = static_cast<ACCESS_ALLOWED_ACE *>(next);
        rule->Header.AceType == ACCESS_ALLOWED_ACE_TYPE && (rule->Mask & changes) != 0 &&
        !user.trusts(&rule->SidStart))
      return true;
  return false;
}

/// Empty if the folder is private.
std::string problem_with(const file &folder) {
  BY_HANDLE_FILE_INFORMATION about;
  if (!GetFileInformationByHandle(handle_of(folder), &about)) return last_system_error().message();
  if ((about.dwFileAttributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) !=
      FILE_ATTRIBUTE_DIRECTORY)
    return "it is not a folder";

  PSID owner = nullptr;
  PACL rules = nullptr;
  PSECURITY_DESCRIPTOR whole = nullptr;
  if (const DWORD cause = GetSecurityInfo(handle_of(folder), SE_FILE_OBJECT,
                                          OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                                          &owner, nullptr, &rules, nullptr, &whole))
    return std::system_category().message(static_cast<int>(cause));
  const local_memory cleanup(whole, LocalFree);
  const own_user user;
  if (!owner || !user.trusts(owner)) return "it belongs to another user";
  return lets_others_write(rules, user) ? "other users may write to it" : "";
}

/// While it is open, nobody can rename the folder and put another in its place.
file open_folder(const std::string &path, DWORD access) {
  return own_handle(CreateFileW(
      system_path(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING,
      FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
}

} // namespace

std::string user_identity() {
  const own_user user;
  char *text = nullptr;
  if (!user.id() || !ConvertSidToStringSidA(user.id(), &text)) return "unknown";
  const local_memory cleanup(text, LocalFree);
  return text;
}

private_folder::private_folder(std::string path, bool creates) : m_path(std::move(path)) {
  file folder = open_folder(m_path, GENERIC_READ);
  if (!folder && is_missing()) {
    if (!creates) return;
    if (make_private_folder(m_path)) folder = open_folder(m_path, GENERIC_READ);
  }
  m_problem = folder ? problem_with(folder) : last_system_error().message();
  if (m_problem.empty()) m_folder = std::move(folder);
}

bool private_folder::is_writable() const { return is_open() && open_folder(m_path, FILE_ADD_FILE); }

file private_folder::open(const std::string &name, mode how) const {
  if (!is_open()) return {};
  return open_shared(m_path + '/' + name,
                     how == mode::read ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE,
                     how == mode::read     ? OPEN_EXISTING
                     : how == mode::update ? OPEN_ALWAYS
                                           : CREATE_NEW,
                     FILE_FLAG_OPEN_REPARSE_POINT);
}

bool private_folder::remove(const std::string &name) const {
  return is_open() && (DeleteFileW(system_path(m_path + '/' + name).c_str()) || is_missing());
}

bool private_folder::rename(const std::string &from, const std::string &to) const {
  return is_open() &&
         MoveFileExW(system_path(m_path + '/' + from).c_str(),
                     system_path(m_path + '/' + to).c_str(), MOVEFILE_REPLACE_EXISTING);
}

std::vector<private_folder::item> private_folder::list() const {
  std::vector<item> found;
  WIN32_FIND_DATAW next;
  const HANDLE search = is_open() ? FindFirstFileW((system_path(m_path) + L"\\*").c_str(), &next)
                                  : INVALID_HANDLE_VALUE;
  if (search == INVALID_HANDLE_VALUE) return found;
  const std::unique_ptr<void, decltype(&FindClose)> cleanup(search, FindClose);
  do
    found.push_back({to_utf8(next.cFileName),
                     facts_in(next.nFileSizeHigh, next.nFileSizeLow, next.ftLastWriteTime)});
  while (FindNextFileW(search, &next));
  return found;
}

} // namespace sheaf
