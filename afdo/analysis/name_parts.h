#ifndef AFDO_ANALYSIS_NAME_PARTS_H_
#define AFDO_ANALYSIS_NAME_PARTS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace afdo {

// A demangled C++ or Rust name, taken apart at its outermost brackets, without
// its return type. It refers to the text.
class NameParts {
 public:
  explicit NameParts(absl::string_view name);

  // Which of template arguments and parameters are spelled, and not "...".
  enum Detail { kAll, kParameters, kNeither };
  std::string Spell(Detail detail) const;

  // The bare namespaces, class and method. Empty if the text is no such name.
  std::vector<std::string> Scopes() const;

 private:
  // Words, operators, spaces, "::", and brackets with all that is in them.
  std::vector<absl::string_view> pieces_;
};

}  // namespace afdo

#endif  // AFDO_ANALYSIS_NAME_PARTS_H_
