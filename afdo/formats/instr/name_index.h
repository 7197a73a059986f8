#ifndef AFDO_FORMATS_INSTR_NAME_INDEX_H_
#define AFDO_FORMATS_INSTR_NAME_INDEX_H_

#include <cstdint>
#include <mutex>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "gcov_model/instr/profile.h"

namespace afdo::instr {

// Adds names to a profile, from any number of threads. Inflating and MD5 are
// most of the cost of a new program, so neither is repeated.
class NameIndex {
 public:
  NameIndex(Names& names, int jobs) : names_(names), jobs_(jobs) {}

  void Intern(absl::Span<const Name> names, uint32_t* ids, uint64_t* hashes);

  // The ids of the names in some chunks, in any order. An error gives only the
  // cause.
  absl::StatusOr<std::vector<uint32_t>> InternChunks(absl::string_view bytes);

  absl::flat_hash_map<uint64_t, uint32_t> ByHash(
      absl::Span<const uint32_t> ids);

  size_t size();

 private:
  struct Chunk;
  absl::Status InternChunk(Chunk& chunk);
  // Returns whether all were known.
  bool LookUpHashes(absl::Span<const uint32_t> ids, uint64_t* hashes);
  void HashUnclaimed(absl::Span<const Name> names, const uint32_t* ids);

  Names& names_;
  const int jobs_;
  std::mutex mutex_;  // For the hashes and the chunks.
  // By a hash of their bytes. A chunk is an object file's names, so programs
  // that share a library share its chunks.
  absl::flat_hash_map<size_t, std::vector<uint32_t>> chunks_;
  size_t chunk_cost_ = 0;
};

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_NAME_INDEX_H_
