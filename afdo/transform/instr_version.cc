#include "afdo/transform/instr_version.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "gcov_model/instr/versions.h"

namespace afdo::instr {
namespace {

// What a profile asks of its version.
struct Needs {
  HashLength hashes;
  bool vtables;
  std::optional<int> bitmaps;  // The version in which they have their meaning.
};

Needs NeedsOf(const Profile& profile, std::optional<int> llvm) {
  Needs needs = {HashLengthOf(profile), SizeOfPart(profile, kVtables) != 0};
  if (SizeOfPart(profile, kBitmap) != 0) {
    // Those from text are taken to be the reader's own.
    const bool is_old =
        llvm && NewestVersionReadBy(*llvm) == kOldBitmapsVersion;
    needs.bitmaps = profile.origin.bitmap_version.value_or(
        is_old ? kOldBitmapsVersion : kNewBitmapsVersion);
  }
  return needs;
}

int Choose(const Needs& needs, int inputs_version, std::optional<int> llvm) {
  int version =
      llvm ? NewestVersionReadBy(*llvm)
           : std::max({inputs_version, needs.bitmaps.value_or(0),
                       needs.vtables ? kVtablesVersion : 0,
                       needs.hashes == HashLength::kShort ? kShortHashesVersion
                                                          : 0});
  if (needs.hashes == HashLength::kLong)
    version = std::min(version, kShortHashesVersion - 1);
  if (needs.bitmaps == kOldBitmapsVersion)
    version = std::min(version, kOldBitmapsVersion);
  return version;
}

void Drop(Part part, const char* what, int needed, Profile& profile,
          VersionChoice& choice) {
  for (Record& record : profile.records) record.parts[part] = {};
  choice.warnings.push_back(
      absl::StrCat(what, " were left out: they need version ", needed,
                   ", for LLVM ", OldestLlvmThatReads(needed),
                   " and later, but the output is version ", choice.version));
}

// A wrong guess would make Clang or llvm-cov drop counts without a word.
absl::Status CheckReleaseIsClear(const Needs& needs, const Origin& origin) {
  const char* const doubt =
      needs.bitmaps && !origin.bitmap_version
          ? "text does not tell whether its MC/DC bitmaps are from Clang 18 or "
            "a later release"
      : needs.hashes == HashLength::kUnknown
          ? "the inputs do not tell whether Clang 22 or an older release wrote "
            "them"
      : needs.hashes == HashLength::kBoth
          ? "the inputs are from Clang 22 or later and from another compiler"
          : nullptr;
  if (doubt == nullptr) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      doubt,
      ", and no indexed version serves both; add --llvm N, where N is the "
      "release that will read the output"));
}

}  // namespace

absl::StatusOr<VersionChoice> FitToVersion(Profile& profile,
                                           std::optional<int> llvm,
                                           std::optional<int> total_version) {
  if (profile.has(kLoopEntries) && llvm && *llvm < kLoopEntriesLlvm) {
    return absl::FailedPreconditionError(
        absl::StrCat("the inputs have loop entry counters, which LLVM ", *llvm,
                     " would misread; they need ", kLoopEntriesLlvm));
  }
  const Needs needs = NeedsOf(profile, llvm);
  if (!llvm) AFDO_RETURN_IF_ERROR(CheckReleaseIsClear(needs, profile.origin));
  VersionChoice choice = {
      Choose(needs,
             std::max(profile.origin.read_by_all.value_or(kOldestVersion),
                      total_version.value_or(0)),
             llvm)};
  if (needs.hashes == HashLength::kShort &&
      choice.version < kShortHashesVersion) {
    choice.warnings.push_back(absl::StrCat(
        "the inputs are from Clang 22 or later, whose larger functions "
        "-fprofile-instr-use does not find in version ",
        choice.version));
  }
  if (needs.bitmaps > choice.version)
    Drop(kBitmap, "MC/DC bitmaps", *needs.bitmaps, profile, choice);
  if (needs.vtables && choice.version < kVtablesVersion)
    Drop(kVtables, "vtable sites", kVtablesVersion, profile, choice);
  if (!profile.binary_ids.empty() && choice.version < kBinaryIdsVersion &&
      !llvm) {
    choice.notes.push_back(absl::StrCat(
        "The inputs may be from a release that reads no binary ids, so those "
        "were left out; --llvm ",
        OldestLlvmThatReads(kBinaryIdsVersion), " or later keeps them"));
  }
  return choice;
}

}  // namespace afdo::instr
