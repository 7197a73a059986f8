#include <filesystem>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/cli/report/page.h"
#include "afdo/formats/source.h"
#include "afdo/io/output_file.h"

namespace afdo {

absl::Status Export(const std::string& path,
                    absl::FunctionRef<absl::Status(ByteSink&)> write) {
  std::error_code unknown;
  SourceContext context;
  // It need not load: a recording's program may be elsewhere.
  if (path != kStandardStream &&
      std::filesystem::is_regular_file(path, unknown) &&
      Source::Of(path, context).format()) {
    return absl::FailedPreconditionError(absl::StrCat(
        path, " is a profile, and will not be replaced by a report"));
  }
  AFDO_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file,
                        OutputFile::Create(path));
  AFDO_RETURN_IF_ERROR(write(*file));
  return file->Commit();
}

}  // namespace afdo
