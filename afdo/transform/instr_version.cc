#include "afdo/transform/instr_version.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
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
  // In doubt, it is the version that more releases read.
  if (needs.hashes == HashLength::kLong ||
      (needs.hashes == HashLength::kBoth && !llvm))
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

void WarnOfHashes(HashLength hashes, bool has_release, VersionChoice& choice) {
  if (choice.version >= kShortHashesVersion) return;
  if (hashes == HashLength::kShort) {
    choice.warnings.push_back(absl::StrCat(
        "the inputs are from Clang 22 or later, whose larger functions "
        "-fprofile-instr-use does not find in version ",
        choice.version));
  } else if (!has_release &&
             (hashes == HashLength::kUnknown || hashes == HashLength::kBoth)) {
    choice.warnings.push_back(absl::StrCat(
        hashes == HashLength::kBoth
            ? "the inputs are from Clang 22 or later and from another compiler"
            : "the inputs do not tell whether Clang 22 or an older release "
              "wrote them",
        "; the output serves llvm-cov and older Clangs, but for "
        "-fprofile-instr-use with 22, name the release with --llvm N"));
  }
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
  VersionChoice choice = {
      Choose(needs,
             std::max(profile.origin.read_by_all.value_or(kOldestVersion),
                      total_version.value_or(0)),
             llvm)};
  WarnOfHashes(needs.hashes, llvm.has_value(), choice);
  if (needs.bitmaps > choice.version)
    Drop(kBitmap, "MC/DC bitmaps", *needs.bitmaps, profile, choice);
  if (needs.vtables && choice.version < kVtablesVersion)
    Drop(kVtables, "vtable sites", kVtablesVersion, profile, choice);
  if (needs.bitmaps && !profile.origin.bitmap_version && !llvm) {
    choice.warnings.emplace_back(
        "text does not tell which release its MC/DC bitmaps are from; the "
        "output is for Clang 19 and later, so name the release with --llvm N");
  }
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
