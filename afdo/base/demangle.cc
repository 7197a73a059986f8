#include "afdo/base/demangle.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "absl/strings/match.h"

namespace afdo {

std::string Demangle(absl::string_view name) {
  std::string text(name);
  // Without the prefix, the C function `f` would be read as the type `float`.
  if (!absl::StartsWith(name, "_Z")) return text;
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(text.c_str(), nullptr, nullptr, nullptr), std::free);
  return demangled != nullptr ? demangled.get() : text;
}

}  // namespace afdo
