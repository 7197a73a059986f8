#include <filesystem>

#include "absl/strings/str_cat.h"
#include "afdo/analysis/loaded_profile.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/report/page.h"
#include "afdo/io/output_file.h"

namespace afdo {

absl::Status Export(const std::string& path,
                    absl::FunctionRef<absl::Status(ByteSink&)> write) {
  std::error_code unknown;
  if (path != kStandardStream &&
      std::filesystem::is_regular_file(path, unknown) &&
      LoadAnyProfile(path).ok()) {
    return absl::FailedPreconditionError(absl::StrCat(
        path, " is a profile, and will not be replaced by a report"));
  }
  AFDO_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file,
                        OutputFile::Create(path));
  AFDO_RETURN_IF_ERROR(write(*file));
  return file->Commit();
}

}  // namespace afdo
