#ifndef AFDO_ANALYSIS_LOADED_PROFILE_H_
#define AFDO_ANALYSIS_LOADED_PROFILE_H_

// Public: see docs/library.md.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/analysis/gcda_names.h"
#include "afdo/formats/format.h"
#include "afdo/formats/source.h"
#include "afdo/inputs/merge_input.h"
#include "gcov_model/profile.h"

namespace afdo {

namespace instr {
struct Profile;
}

struct Fact {
  std::string label;
  std::string value;
};

// What an input is, without its contents.
struct ProfileHeader {
  std::string path;
  Kind kind = Kind::kSampled;
  std::string format_name;
  std::string compilers;  // Those that read it.
  bool is_compressed = false;
  // It has functions, and no file for any, so only their names can match.
  bool lacks_files = false;
  // How it counts, if its kind has ways that cannot be compared.
  std::string method;
};

// One input of any kind, in the one model that the analyses work on.
struct LoadedProfile : ProfileHeader {
  Profile profile;                           // Not in canonical order.
  std::vector<SymbolId> repeated_functions;  // Those listed more than once.
  // What that model cannot show.
  std::vector<Fact> facts;
  std::vector<std::string> warnings;
  std::optional<uint64_t> places;  // How many have a count, if it lists others.

  // Each is only for the files of its own kind: see kinds.h.
  FileInfo info;
  bool is_recording = false;  // `info` is then that of its profile.
  GcdaTree gcda;
  std::map<std::string, ObjectNotes> notes;  // For some files of `gcda`.
  GcdaNames names;
  bool is_build_directory = false;
  std::shared_ptr<const instr::Profile> instr;
};

struct LoadOptions {
  int jobs = 1;
  bool keep_local_suffixes = false;  // See ReadTarget.
  // Where to find .gcno files: "" is beside the data, and nothing is nowhere.
  std::optional<std::string> notes = "";
  RecordingOptions recordings;
};

// Loads a file of any kind, or a directory of .gcda files.
// Of a recording, it is the profile that a merge would write.
absl::StatusOr<LoadedProfile> LoadAnyProfile(const std::string& path,
                                             const LoadOptions& options = {});
absl::StatusOr<LoadedProfile> LoadAnyProfile(Source& source,
                                             const LoadOptions& options = {});

}  // namespace afdo

#endif  // AFDO_ANALYSIS_LOADED_PROFILE_H_
