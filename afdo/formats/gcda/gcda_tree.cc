#include "afdo/formats/gcda/gcda_tree.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/printable.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_reader.h"

namespace afdo {

bool IsGcdaName(absl::string_view name) {
  return absl::EndsWith(name, ".gcda");
}

absl::StatusOr<Input> OpenGcda(const std::string& path, Digest* digest,
                               size_t piece_size) {
  FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.valid()) return FileError(path, "open");
  // libgcov locks the whole file, so one byte is enough, and keeps clear of
  // LockForUpdate(). Where locks fail, libgcov goes on without them too.
  struct flock first_byte = {
      .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 1};
  TEMP_FAILURE_RETRY(fcntl(file.get(), F_OFD_SETLKW, &first_byte));
  return Input::FromDescriptor(path, std::move(file), digest, piece_size);
}

absl::StatusOr<bool> LoadGcda(const std::string& path, GcdaFile& file,
                              Digest* digest) {
  AFDO_ASSIGN_OR_RETURN(Input input, OpenGcda(path, digest));
  AFDO_ASSIGN_OR_RETURN(const absl::string_view bytes, input.ReadAll());
  if (bytes.empty()) return false;
  AFDO_RETURN_IF_ERROR(ReadGcda(input, file));
  return true;
}

std::string DescribeEmptyFiles(const std::vector<std::string>& paths) {
  return absl::StrCat("went on without ",
                      Plural(paths.size(), "empty .gcda file"),
                      ", as a killed program leaves: ", std::ranges::min(paths),
                      paths.size() > 1 ? " and others" : "");
}

absl::StatusOr<GcdaTree> LoadGcdaStream(Input& input) {
  GcdaTree tree;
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

}  // namespace afdo
