#ifndef AFDO_BASE_PREFETCH_H_
#define AFDO_BASE_PREFETCH_H_

#include "absl/strings/string_view.h"

namespace afdo {

// Asks for all of a name of the usual length.
[[gnu::always_inline]] inline void Prefetch(absl::string_view text) {
  __builtin_prefetch(text.data());
  __builtin_prefetch(text.data() + text.size() / 2);
  __builtin_prefetch(text.data() + text.size());
}

}  // namespace afdo

#endif  // AFDO_BASE_PREFETCH_H_
