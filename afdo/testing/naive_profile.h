#ifndef AFDO_TESTING_NAIVE_PROFILE_H_
#define AFDO_TESTING_NAIVE_PROFILE_H_

#include <cstdint>
#include <map>
#include <ostream>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "gcov_model/profile.h"

// A profile as plain nested maps, with a merge that shares no code with the
// real one. Tests state inputs and expectations in it.

namespace afdo {

// A name and a file.
using NaiveSymbol = std::pair<std::string, std::string>;

struct NaivePosition {
  Count count = 0;
  std::map<NaiveSymbol, Count> targets;

  bool operator==(const NaivePosition&) const = default;
};

struct NaiveBody {
  Count head_count = 0;
  uint64_t timestamp = 0;
  Count total = 0;
  std::map<Location, NaivePosition> positions;
  std::map<std::pair<Location, NaiveSymbol>, NaiveBody> inlined;

  bool operator==(const NaiveBody&) const = default;
};

struct NaiveProfile {
  std::map<NaiveSymbol, NaiveBody> functions;

  bool operator==(const NaiveProfile&) const = default;
};

// Parses an outline, in which indenting inlines and a file follows an `@`:
//
//   main@a.c head=10 time=7 total=900
//     3: 100
//     4.1: 200 callee:150 other@b.c:50
//     5: inlined_function total=30
//       1: 30
NaiveProfile Outline(absl::string_view text);

// Prints that outline.
std::ostream& operator<<(std::ostream& stream, const NaiveProfile& profile);

// Adds, saturating at `limit`.
void NaiveAdd(const NaiveProfile& from, NaiveProfile& into, Count weight = 1,
              Count limit = kMaxGccCount);
NaiveProfile NaiveMerge(const std::vector<NaiveProfile>& profiles);

// What a format without files and timestamps keeps.
NaiveProfile WithoutFiles(const NaiveProfile& profile);

// A few small functions from a small vocabulary, so that profiles overlap.
NaiveProfile RandomProfile(std::mt19937_64& random, bool with_files);

Profile ToProfile(const NaiveProfile& naive);
// Fails the test if the profile holds a duplicate.
NaiveProfile ToNaive(const Profile& profile);
// Reads a file with the real reader.
NaiveProfile Load(const std::string& path);

}  // namespace afdo

#endif  // AFDO_TESTING_NAIVE_PROFILE_H_
