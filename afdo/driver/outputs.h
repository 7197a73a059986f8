#ifndef AFDO_DRIVER_OUTPUTS_H_
#define AFDO_DRIVER_OUTPUTS_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "afdo/driver/merge.h"
#include "afdo/io/output_file.h"
#include "afdo/io/output_tree.h"

namespace afdo {

// What a merge writes: a file or a tree, and the manifest. Both are opened
// before either is written, so that a bad path changes nothing.
class Outputs {
 public:
  Outputs(const MergeRequest& request, bool describe)
      : request_(request), describe_(describe) {}

  absl::Status OpenFile();
  // Compresses as the name says. Binary data would garble a terminal.
  absl::Status WriteFile(bool binary,
                         absl::FunctionRef<absl::Status(ByteSink&)> write);

  absl::Status OpenTree(const std::vector<std::string>& paths);
  // At most once for each index into `paths`, from any thread.
  absl::Status WriteTreeFile(size_t index, absl::string_view bytes);

  // Completes the report, and makes the output and then the manifest appear.
  absl::Status Commit(bool durable, MergeReport& report);

 private:
  struct Written {
    std::string path;
    uint64_t size = 0;
    std::string sha256;
  };

  absl::Status OpenManifest(bool output_is_tree);
  absl::Status WriteManifest(const MergeReport& report);

  const MergeRequest& request_;
  const bool describe_;
  std::vector<Written> written_;
  Digest file_digest_;
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<OutputTree> tree_;
  std::unique_ptr<OutputFile> manifest_;
};

// The JSON that docs/manifest.md describes. It depends on what was merged and
// how, but not on the inputs' order, the threads, the clock or the output's
// name.
std::string ManifestJson(const MergeRequest& request,
                         const MergeReport& report);

}  // namespace afdo

#endif  // AFDO_DRIVER_OUTPUTS_H_
