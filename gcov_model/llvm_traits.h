#ifndef GCOV_MODEL_LLVM_TRAITS_H_
#define GCOV_MODEL_LLVM_TRAITS_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace afdo {

// What an LLVM profile says about itself as a whole.
struct LlvmTraits {
  bool probe_based = false;
  bool context_sensitive = false;
  bool flow_sensitive_discriminators = false;
};

}  // namespace afdo

#endif  // GCOV_MODEL_LLVM_TRAITS_H_
