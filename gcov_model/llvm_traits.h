#ifndef GCOV_MODEL_LLVM_TRAITS_H_
#define GCOV_MODEL_LLVM_TRAITS_H_

#include <memory>
#include <string>

namespace afdo {

// What an LLVM profile says about itself as a whole.
struct LlvmTraits {
  // Locations are pseudo-probe numbers, and bodies have checksums.
  bool probe_based = false;
  // Functions are calling contexts: see llvm_names.h.
  bool context_sensitive = false;
  // Above its low 8 bits, a discriminator numbers the back end's copies.
  bool flow_sensitive_discriminators = false;
  // Attributes tell the compiler what to inline.
  bool pre_inlined = false;
  // A function that is absent need not be cold.
  bool partial = false;
  // Some names end in ".__uniq.N", which a hash would hide.
  bool unique_suffixes = false;
  // Some names may be hashes: see llvm_names.h.
  bool hashed_names = false;
  // Some records may be of virtual tables. Canonicalize() makes it exact.
  bool vtables = false;

  // The profiled program's functions, sampled or not, each followed by a NUL.
  // Null if there are none.
  std::shared_ptr<const std::string> symbol_list;
};

}  // namespace afdo

#endif  // GCOV_MODEL_LLVM_TRAITS_H_
