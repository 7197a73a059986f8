#ifndef AFDO_ANALYSIS_LOADED_PROFILE_H_
#define AFDO_ANALYSIS_LOADED_PROFILE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/formats/reader.h"
#include "gcov_model/profile.h"

namespace afdo {

// One input of any kind, in the one model that the analyses work on.
struct LoadedProfile {
  std::string FormatName() const;
  std::string Compilers() const;

  std::string path;
  // Not in canonical order. For .gcda files, see gcda_view.h.
  Profile profile;
  std::optional<GcdaTree> gcda;
  // It has functions, and no file for any, so only their names can match.
  bool lacks_files = false;
  // The rest is about a sampled profile.
  FileInfo info;
  std::vector<SymbolId> repeated_functions;  // Those listed more than once.
};

struct LoadOptions {
  int jobs = 1;
  bool keep_local_suffixes = false;  // See ReadTarget.
};

// Loads a sampled profile, or a .gcda file, stream or directory.
absl::StatusOr<LoadedProfile> LoadAnyProfile(const std::string& path,
                                             const LoadOptions& options = {});

}  // namespace afdo

#endif  // AFDO_ANALYSIS_LOADED_PROFILE_H_
