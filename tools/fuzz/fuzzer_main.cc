#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "tools/fuzz/fuzz_targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const target = std::getenv("AFDO_FUZZ_TARGET");
  const absl::Status status =
      afdo::Fuzz(absl::NullSafeStringView(target),
                 {reinterpret_cast<const char*>(data), size})
          .status();
  if (status.ok()) return 0;
  std::cerr << status << "\n";
  std::abort();
}
