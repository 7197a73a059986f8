#ifndef AFDO_MERGE_CHANGE_FAMILY_H_
#define AFDO_MERGE_CHANGE_FAMILY_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "afdo/formats/reader.h"
#include "gcov_model/function.h"

// What must change in a function of one compiler before it is added to a sum
// for the other. Names and files are changed later, in the sum: see
// afdo/transform/convert.h.

namespace afdo {

// What such changes have met, for telling the user.
struct alignas(64) FamilyChanges {
  void Add(const FamilyChanges& other);

  // A sentence for each thing that a profile for `family` cannot hold.
  std::vector<std::string> Describe(Family family) const;

  uint64_t functions = 0;
  uint64_t timestamps = 0;
  uint64_t base_discriminators = 0;
  uint64_t flow_sensitive_discriminators = 0;
};

// Makes a function that was read from `file` one for the other family. Records
// may then repeat. Fails, with only the cause, if it has no meaning there.
absl::Status ChangeFamily(const FileInfo& file, Function& function,
                          FamilyChanges& changes);

}  // namespace afdo

#endif  // AFDO_MERGE_CHANGE_FAMILY_H_
