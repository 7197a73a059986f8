#ifndef AFDO_ANALYSIS_GCDA_NAMES_H_
#define AFDO_ANALYSIS_GCDA_NAMES_H_

#include <cstdint>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "gcov_model/gcda/gcda_file.h"
#include "gcov_model/gcda/notes.h"

namespace afdo {

// A .gcda file has no names, only a number for each function: "#1234". That is
// its ident, or for Clang, whose idents just count from 0, its line checksum.
std::string GcdaFunctionName(uint64_t number);
std::string GcdaFunctionName(const GcdaFile& file,
                             const GcdaFunction& function);

struct Definition {
  // "src/a.c:12".
  std::string Place() const;

  std::string name;  // Mangled.
  std::string source;
  uint32_t line = 0;
};

// What notes tell of the functions in a tree. It serves only to show them, so
// that trees compare the same with notes and without.
class GcdaNames {
 public:
  void Add(const std::string& path, const std::string& number,
           const FunctionNotes& notes);

  // By the path of a .gcda file and a GcdaFunctionName(). With no path, as for
  // the target of a call, in any file. Null if there is none.
  const Definition* Find(absl::string_view path,
                         absl::string_view number) const;

 private:
  absl::flat_hash_map<std::string, absl::flat_hash_map<std::string, Definition>>
      by_path_;
};

}  // namespace afdo

#endif  // AFDO_ANALYSIS_GCDA_NAMES_H_
