#ifndef AFDO_SYMBOLIZE_SYMBOLIZE_H_
#define AFDO_SYMBOLIZE_SYMBOLIZE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afdo/binary/producer.h"
#include "afdo/binary/program.h"
#include "afdo/symbolize/address_sum.h"
#include "gcov_model/profile.h"

namespace afdo {

struct Symbolized {
  // They are to be added up: each clone is a function of its own, under the
  // name of its original, and records may repeat. Each thread makes one.
  std::vector<Profile> parts;
  Producer producer;  // Of most of the code that ran.
  std::vector<std::string> warnings;
};

// The profile of a program. Without `has_branch_stacks`, it is an estimate.
// NotFound if it would be empty.
absl::StatusOr<Symbolized> Symbolize(const Program& program,
                                     const AddressCounts& counts,
                                     bool has_branch_stacks, int jobs);

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_SYMBOLIZE_H_
