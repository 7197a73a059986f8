#include "afdo/formats/gcda/gcda_tree.h"

#include <fcntl.h>

#include <cerrno>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/io/directory.h"
#include "afdo/io/path.h"
#include "afdo/io/tree_journal.h"

namespace afdo {
namespace {

// The start of the relative paths in `directory` that are under `output`.
std::string PrefixOf(const std::string& output, const std::string& directory) {
  if (!IsDirectory(output)) return "";
  std::error_code unknown;
  return std::filesystem::relative(output, directory, unknown) / "";
}

}  // namespace

bool IsGcdaName(absl::string_view name) {
  return absl::EndsWith(name, ".gcda");
}

absl::StatusOr<std::vector<std::string>> ListGcdaTree(
    const std::string& directory, const std::string& output,
    absl::FunctionRef<absl::Status(const std::string&)> check_other) {
  AFDO_ASSIGN_OR_RETURN(
      std::vector<std::string> paths,
      ListFiles(directory, [](absl::string_view) { return true; }));
  const std::string in_output = PrefixOf(output, directory);
  std::vector<std::string> files;
  for (std::string& path : paths) {
    if (!in_output.empty() && absl::StartsWith(path, in_output)) continue;
    if (IsGcdaName(path)) {
      files.push_back(std::move(path));
    } else if (absl::EndsWith(path, kJournalName)) {
      const std::string tree = DirectoryOf(JoinPath(directory, path));
      return absl::FailedPreconditionError(absl::StrCat(
          tree,
          ": a merge into it is under way or was cut off; the next "
          "merge with -o ",
          tree, " puts it right"));
    } else {
      AFDO_RETURN_IF_ERROR(check_other(path));
    }
  }
  if (files.empty() && IdentityOf(directory) != IdentityOf(output)) {
    return absl::NotFoundError(
        absl::StrCat(directory, ": the directory holds no .gcda files"));
  }
  return files;
}

absl::StatusOr<Input> OpenGcda(const std::string& path, Digest* digest) {
  if (path == kStandardStream) return Input::Open(path, digest);
  FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) return FileError(path, "open");
  // libgcov locks the whole file, so one byte is enough, and keeps clear of
  // LockForUpdate(). Where locks fail, libgcov goes on without them too.
  struct flock first_byte = {
      .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 1};
  TEMP_FAILURE_RETRY(fcntl(file.get(), F_OFD_SETLKW, &first_byte));
  return Input::FromDescriptor(path, std::move(file), digest);
}

absl::StatusOr<GcdaTree> LoadGcdaTree(Input& input) {
  GcdaTree tree;
  AFDO_ASSIGN_OR_RETURN(const absl::string_view all, input.ReadAll());
  if (GcdaContentOf(all) != GcdaContent::kStream) {
    AFDO_RETURN_IF_ERROR(ReadGcda(input, tree[""]));
    return tree;
  }
  const auto add = [&](const std::string& path, const GcdaFile& file,
                       absl::string_view bytes) {
    if (tree.emplace(path, file).second) return absl::OkStatus();
    return input.Error(input.offset() - bytes.size(),
                       absl::StrCat(path,
                                    " is in the stream twice; merge the "
                                    "stream with afdo_merge first"));
  };
  AFDO_RETURN_IF_ERROR(ReadGcdaStream(input, add));
  return tree;
}

absl::StatusOr<GcdaTree> LoadGcdaTree(const std::string& path) {
  if (!IsDirectory(path)) {
    AFDO_ASSIGN_OR_RETURN(Input input, OpenGcda(path));
    return LoadGcdaTree(input);
  }
  AFDO_ASSIGN_OR_RETURN(const std::vector<std::string> files,
                        ListGcdaTree(path, "", [](const std::string&) {
                          return absl::OkStatus();
                        }));
  GcdaTree tree;
  for (const std::string& file : files) {
    AFDO_ASSIGN_OR_RETURN(Input input, OpenGcda(JoinPath(path, file)));
    AFDO_RETURN_IF_ERROR(ReadGcda(input, tree[file]));
  }
  return tree;
}

}  // namespace afdo
