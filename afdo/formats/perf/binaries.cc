#include "afdo/formats/perf/binaries.h"

#include <set>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"

namespace afdo::perf {

void Binaries::Identify(Mode mode, absl::string_view path,
                        absl::string_view build_id, uint64_t inode,
                        Mapping& mapping) {
  RecordedBinary binary = {std::string(path), TrimBuildId(build_id)};
  const bool is_kernel =
      mode == Mode::kKernel && absl::ConsumePrefix(&path, kKernelName);
  if (is_kernel) {
    binary.path = std::string(kKernelName);
    binary.anchor = path.empty() ? "_text" : std::string(path);
  }
  const auto [found, is_new] = numbers_.try_emplace(
      {binary.path, binary.build_id, inode}, binaries_.size());
  if (is_new) binaries_.push_back(std::move(binary));
  mapping.binary = found->second;
  mapping.has_file = is_kernel || (absl::StartsWith(path, "/") &&
                                   !absl::StartsWith(path, "//anon"));
}

void Binaries::AddBuildId(Mode mode, absl::string_view path,
                          absl::string_view build_id) {
  // perf names the kernel by its file, if it found one.
  const bool is_kernel = mode == Mode::kKernel &&
                         !absl::StartsWith(path, "[") &&
                         !absl::StrContains(path, ".ko");
  build_ids_.emplace(is_kernel ? kKernelName : path, TrimBuildId(build_id));
}

// The table goes by path, and perf makes it from the files that are there at
// the end.
std::vector<RecordedBinary> Binaries::Finish() && {
  std::map<absl::string_view, size_t> files;
  for (const auto& [key, number] : numbers_)
    files[std::get<0>(key)] += std::get<2>(key) != 0;
  for (RecordedBinary& binary : binaries_) {
    if (!binary.build_id.empty()) continue;
    std::set<std::string> ids;
    for (auto [one, end] = build_ids_.equal_range(binary.path); one != end;
         ++one) {
      if (!one->second.empty()) ids.insert(one->second);
    }
    if (ids.size() == 1) binary.build_id = *ids.begin();
    binary.is_ambiguous = ids.size() > 1 || files[binary.path] > 1;
  }
  return std::move(binaries_);
}

}  // namespace afdo::perf
