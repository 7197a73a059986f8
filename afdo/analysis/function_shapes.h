#ifndef AFDO_ANALYSIS_FUNCTION_SHAPES_H_
#define AFDO_ANALYSIS_FUNCTION_SHAPES_H_

#include <vector>

#include "absl/types/span.h"
#include "gcov_model/profile.h"

namespace afdo {

// Two functions, of which each is more like the other than like any third.
struct ShapeMatch {
  SymbolId before;
  SymbolId after;
  // They are so alike, and in so much, that nothing else need say so.
  bool is_certain;
};

// Matches some functions of each profile by where their samples are, without
// regard to names. The records of both refer to the symbols of `before`. The
// time is linear: a function is compared with only a few others.
std::vector<ShapeMatch> MatchShapes(const Profile& before, const Profile& after,
                                    absl::Span<const SymbolId> in_before,
                                    absl::Span<const SymbolId> in_after);

}  // namespace afdo

#endif  // AFDO_ANALYSIS_FUNCTION_SHAPES_H_
