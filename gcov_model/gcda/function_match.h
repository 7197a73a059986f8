#ifndef GCOV_MODEL_GCDA_FUNCTION_MATCH_H_
#define GCOV_MODEL_GCDA_FUNCTION_MATCH_H_

#include <cstdint>
#include <vector>

#include "gcov_model/gcda/notes.h"

// Finds one build's functions in another. A public function's ident follows
// from its name. A local one's ident, and every line checksum, also depend on
// the path that the compiler was given.

namespace afdo {

inline constexpr uint32_t kNoFunction = UINT32_MAX;

// Whether the counters of one mean the same to the other.
bool HasSameFlow(const FunctionNotes& a, const FunctionNotes& b);

// For each function of `from`, the index of the same one in `to`, though its
// flow may have changed, or kNoFunction. No index comes twice.
//
// Functions match by ident, or else by line checksum. The rest match by their
// place between those, or where functions were added or removed, by a
// flow that no neighbour has.
std::vector<uint32_t> MatchFunctions(const ObjectNotes& from,
                                     const ObjectNotes& to);

// Whether the two can be compilations of one source, wherever that lay.
bool IsSameCode(const ObjectNotes& a, const ObjectNotes& b);

// Whether they also agree in all that libgcov compares, so that they can be
// added as they are.
bool IsSameObject(const ObjectNotes& a, const ObjectNotes& b);

// Whether they can be of one source, though it was edited in between.
bool IsSameSource(const ObjectNotes& a, const ObjectNotes& b);

// The share of `from`'s functions that are in `to` with the same flow.
double ShareWithSameFlow(const ObjectNotes& from, const ObjectNotes& to);

}  // namespace afdo

#endif  // GCOV_MODEL_GCDA_FUNCTION_MATCH_H_
