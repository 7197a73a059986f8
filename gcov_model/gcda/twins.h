#ifndef GCOV_MODEL_GCDA_TWINS_H_
#define GCOV_MODEL_GCDA_TWINS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "gcov_model/gcda/notes.h"

// Finds twins: files of one name and the same code under different paths, as
// builds in different directories leave them. A compiler reads only one.

namespace afdo {

struct HeldPath {
  absl::string_view path;
  std::vector<uint32_t> holders;  // The trees that have it, in rising order.
};

// What the file at an index into the paths holds, or nothing if it is bad.
using NotesReader = absl::FunctionRef<std::optional<ObjectNotes>(size_t index)>;

struct Twins {
  // One pair, as indexes into the paths.
  size_t kept = 0;
  size_t moved = 0;
  // Whether the trees are of one program: twins make up most of one, or they
  // are laid out as two checkouts are. And whether they make up all of it.
  bool most = false;
  bool all = false;
  // The old and new prefixes that join them. Empty if that is not enough.
  std::vector<std::pair<std::string, std::string>> prefixes;
};

// Twins of which no tree has both. The paths of the tree `fixed` are to stay.
// Reads only files whose name comes twice.
std::optional<Twins> FindTwinsAcross(absl::Span<const HeldPath> paths,
                                     std::optional<uint32_t> fixed,
                                     NotesReader read);

// Twins in one tree, given its sorted paths, if it consists of nothing but
// directories that mostly repeat each other.
std::optional<Twins> FindTwinsWithin(absl::Span<const absl::string_view> paths,
                                     NotesReader read);

}  // namespace afdo

#endif  // GCOV_MODEL_GCDA_TWINS_H_
