#include "afdo/base/demangle.h"

#define HAVE_DECL_BASENAME 1  // Or libiberty declares its own.
#include <libiberty/demangle.h>

#include <array>
#include <csetjmp>
#include <cstring>

#include "absl/strings/match.h"

namespace afdo {
namespace {

// Back references let a short name stand for terabytes.
constexpr size_t kLongestSpelling = 64 << 10;

struct Spelling {
  std::array<char, kLongestSpelling> text;
  size_t size = 0;
  std::jmp_buf too_long;
};

// The demanglers are C, work on the stack, and have no other way to stop.
void Append(const char* piece, size_t size, void* opaque) {
  Spelling& spelling = *static_cast<Spelling*>(opaque);
  if (size > kLongestSpelling - spelling.size)
    std::longjmp(spelling.too_long, 1);
  std::memcpy(spelling.text.data() + spelling.size, piece, size);
  spelling.size += size;
}

bool Spell(const char* name, Spelling& spelling) {
  if (setjmp(spelling.too_long) != 0) return false;
  const auto demangle =
      name[1] == 'R' ? rust_demangle_callback : cplus_demangle_v3_callback;
  return demangle(name, DMGL_PARAMS, Append, &spelling) != 0;
}

}  // namespace

std::string Demangle(absl::string_view name) {
  std::string text(name);
  if (!absl::StartsWith(name, "_Z") && !absl::StartsWith(name, "_R"))
    return text;
  Spelling spelling;
  if (Spell(text.c_str(), spelling))
    text.assign(spelling.text.data(), spelling.size);
  return text;
}

}  // namespace afdo
