#ifndef AFDO_MERGE_GCDA_FIT_TO_BUILD_H_
#define AFDO_MERGE_GCDA_FIT_TO_BUILD_H_

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "gcov_model/gcda/gcda_file.h"
#include "gcov_model/gcda/notes.h"

namespace afdo {

// For the functions of one run whose idents differ in another build, those.
// Indirect calls name their targets by ident, in whichever object they are.
using IdentMap = absl::flat_hash_map<uint32_t, uint32_t>;

// Adds the idents that differ between two compilations of an object. Returns
// the indexes of the functions of `from` whose counts have no place in `to`.
std::vector<uint32_t> CompareObjects(const ObjectNotes& from,
                                     const ObjectNotes& to, IdentMap& idents);

// Makes `file` what a run of `object` would have written. A function whose flow
// differs, or that `file` lacks, gets no counts.
void FitToBuild(const ObjectNotes& object, const IdentMap& idents,
                GcdaFile& file);

}  // namespace afdo

#endif  // AFDO_MERGE_GCDA_FIT_TO_BUILD_H_
