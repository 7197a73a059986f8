#ifndef AFDO_BASE_DEMANGLE_H_
#define AFDO_BASE_DEMANGLE_H_

#include <string>

#include "absl/strings/string_view.h"

namespace afdo {

// The C++ spelling of a mangled name. Any other name is returned as it is.
std::string Demangle(absl::string_view name);

}  // namespace afdo

#endif  // AFDO_BASE_DEMANGLE_H_
