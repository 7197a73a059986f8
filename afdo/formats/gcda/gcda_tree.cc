#include "afdo/formats/gcda/gcda_tree.h"

#include <fcntl.h>

#include <cerrno>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/io/directory.h"

namespace afdo {

bool IsGcdaName(absl::string_view name) {
  // macOS keeps a copied file's attributes in "._NAME".
  return absl::EndsWith(name, ".gcda") && !absl::StartsWith(name, "._");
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
  AFDO_ASSIGN_OR_RETURN(const absl::string_view bytes, input.ReadAll());
  if (GcdaContentOf(bytes) != GcdaContent::kStream) {
    AFDO_RETURN_IF_ERROR(ReadGcda(input, tree[""]));
    return tree;
  }
  while (!input.window().empty()) {
    const uint64_t start = input.offset();
    GcdaFile file;
    AFDO_ASSIGN_OR_RETURN(const std::string path,
                          ReadStreamedGcda(input, file));
    if (!tree.emplace(path, std::move(file)).second) {
      return input.Error(start,
                         absl::StrCat(path,
                                      " is in the stream twice; merge the "
                                      "stream with afdo_merge first"));
    }
  }
  return tree;
}

absl::StatusOr<GcdaTree> LoadGcdaTree(const std::string& path) {
  if (!IsDirectory(path)) {
    AFDO_ASSIGN_OR_RETURN(Input input, OpenGcda(path));
    return LoadGcdaTree(input);
  }
  AFDO_ASSIGN_OR_RETURN(const std::vector<std::string> files,
                        ListFiles(path, IsGcdaName));
  if (files.empty()) {
    return absl::NotFoundError(
        absl::StrCat(path, ": the directory holds no .gcda files"));
  }
  GcdaTree tree;
  for (const std::string& file : files) {
    AFDO_ASSIGN_OR_RETURN(Input input, OpenGcda(JoinPath(path, file)));
    AFDO_RETURN_IF_ERROR(ReadGcda(input, tree[file]));
  }
  return tree;
}

}  // namespace afdo
