#include "afdo/merge/expand_directories.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/io/compression.h"
#include "afdo/io/directory.h"
#include "afdo/io/file.h"

namespace afdo {
namespace {

constexpr std::array<absl::string_view, 5> kExtensions = {
    ".gcov", ".afdo", ".fda", ".prof", ".profdata"};

}  // namespace

bool IsSampledProfileName(absl::string_view name) {
  if (CompressionOfName(name) != Compression::kNone)
    name = name.substr(0, name.rfind('.'));
  return std::ranges::any_of(kExtensions, [&](absl::string_view extension) {
    return absl::EndsWithIgnoreCase(name, extension);
  });
}

absl::StatusOr<std::optional<std::vector<MergeInput>>> ExpandDirectories(
    const std::vector<MergeInput>& arguments, const std::string& output) {
  const std::optional<FileIdentity> output_file = IdentityOf(output);
  std::vector<MergeInput> inputs;
  size_t directories = 0;
  absl::Status none_empty;  // Waits, since a later directory may be a tree.
  for (const MergeInput& argument : arguments) {
    if (!IsDirectory(argument.path)) {
      inputs.push_back(argument);
      continue;
    }
    bool is_tree = false;
    AFDO_ASSIGN_OR_RETURN(const std::vector<std::string> files,
                          ListFiles(argument.path, [&](absl::string_view name) {
                            is_tree |= IsGcdaName(name);
                            return IsSampledProfileName(name);
                          }));
    if (is_tree) return std::nullopt;
    const size_t before = inputs.size();
    ++directories;
    for (const std::string& file : files) {
      std::string path = JoinPath(argument.path, file);
      if (output_file.has_value() && IdentityOf(path) == output_file) continue;
      inputs.push_back({.path = std::move(path),
                        .weight = argument.weight,
                        .directory = directories});
    }
    if (inputs.size() == before) {
      none_empty.Update(absl::NotFoundError(
          absl::StrCat(argument.path, ": the directory holds no profiles (",
                       absl::StrJoin(kExtensions, ", "), ", .gcda)")));
    }
  }
  AFDO_RETURN_IF_ERROR(none_empty);
  return inputs;
}

}  // namespace afdo
