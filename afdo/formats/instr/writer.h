#ifndef AFDO_FORMATS_INSTR_WRITER_H_
#define AFDO_FORMATS_INSTR_WRITER_H_

#include "absl/status/status.h"
#include "afdo/io/byte_stream.h"
#include "gcov_model/instr/profile.h"

// The bytes depend on a profile's content alone, and not on its order.

namespace afdo::instr {

// The records must have nothing that `version` cannot hold: see
// afdo/transform/instr_version.h.
absl::Status WriteIndexed(const Profile& profile, int version, int jobs,
                          ByteSink& sink);

// Refuses a name that it would not read back.
absl::Status WriteText(const Profile& profile, ByteSink& sink, int jobs = 1);

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_WRITER_H_
