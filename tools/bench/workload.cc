#include "tools/bench/workload.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_format.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/formats/source.h"
#include "afdo/io/directory.h"

namespace afdo::bench {
namespace fs = std::filesystem;

absl::StatusOr<Workload> DescribeWorkload(const std::string& directory) {
  Workload workload = {.directory = fs::absolute(directory)};
  AFDO_ASSIGN_OR_RETURN(const std::vector<std::string> files,
                        ListFiles(directory));
  if (files.empty()) return absl::NotFoundError(directory + ": no files");
  double bytes = 0;
  for (const std::string& file : files)
    bytes += static_cast<double>(fs::file_size(JoinPath(directory, file)));
  for (const fs::directory_entry& entry :
       fs::directory_iterator(workload.directory)) {
    workload.inputs.push_back(entry.path());
  }
  std::ranges::sort(workload.inputs);
  if (!IsDirectory(workload.inputs[0])) {
    SourceContext context;
    workload.format = Source::Of(workload.inputs[0], context).format();
  }
  workload.title = absl::StrFormat(
      "%s: %d inputs, %.3f MB, %s",
      fs::canonical(directory).filename().string(), workload.inputs.size(),
      bytes / 1e6,
      workload.format ? FormatName(*workload.format) : ".gcda trees");
  return workload;
}

}  // namespace afdo::bench
