#ifndef GCOV_MODEL_GCDA_NOTES_H_
#define GCOV_MODEL_GCDA_NOTES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "gcov_model/gcda/gcda_file.h"

// What a compiler knew of one object file, as its .gcno file tells. A .gcda
// file tells a part of it: no names and no graphs.

namespace afdo {

inline constexpr uint32_t kEntryBlock = 0;
inline constexpr uint32_t kExitBlock = 1;

struct FlowArc {
  uint32_t from;
  uint32_t to;
  bool counted;  // Otherwise its count follows from the others.
  bool fake;     // Stands for a call that may not return, or return twice.
};

struct FunctionNotes {
  // Whether its name alone gives its ident, as in any build.
  bool IsPublic() const;

  bool placeholder = false;  // Then nothing else is known.
  uint32_t ident = 0;
  uint32_t lineno_checksum = 0;
  uint32_t cfg_checksum = 0;
  uint32_t counted_arcs = 0;

  std::string name;  // Mangled.
  std::string source;
  uint32_t line = 0;
  uint32_t blocks = 0;        // Above every block in `arcs`.
  std::vector<FlowArc> arcs;  // In the order of their counters.
};

struct ObjectNotes {
  GcdaHeader header;
  std::vector<FunctionNotes> functions;
};

ObjectNotes NotesOf(const GcdaFile& file);

// The checksum that GCC, from 12 on, gives the .gcda file of these functions.
// Its .gcno file has 0 there.
uint32_t ChecksumOf(const std::vector<FunctionNotes>& functions);

}  // namespace afdo

#endif  // GCOV_MODEL_GCDA_NOTES_H_
