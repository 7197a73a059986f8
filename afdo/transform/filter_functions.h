#ifndef AFDO_TRANSFORM_FILTER_FUNCTIONS_H_
#define AFDO_TRANSFORM_FILTER_FUNCTIONS_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "gcov_model/profile.h"

namespace re2 {
class RE2;
}

namespace afdo {

// RE2 patterns, of which any may match.
class NamePatterns {
 public:
  enum Scope {
    kAnySpelling,  // Part of a function's name, mangled or not.
    kStored,       // Part of the mangled name, or of the whole calling context.
    kWholeStored,  // All of that.
  };
  void set_scope(Scope scope) { scope_ = scope; }
  absl::Status Add(absl::string_view pattern);

  bool empty() const { return patterns_.empty(); }
  bool Matches(absl::string_view name) const;
  // For a `name` that is stored with more around it, such as its file.
  bool Matches(absl::string_view name, absl::string_view stored) const;

 private:
  bool AnyMatches(absl::string_view text) const;
  std::vector<std::shared_ptr<const re2::RE2>> patterns_;
  Scope scope_ = kAnySpelling;
};

// Keeps the top-level functions that match, or those that do not. Inlined
// copies belong to their caller.
void FilterFunctions(bool keep_matches, Profile& profile,
                     const NamePatterns& patterns, int jobs);

}  // namespace afdo

#endif  // AFDO_TRANSFORM_FILTER_FUNCTIONS_H_
