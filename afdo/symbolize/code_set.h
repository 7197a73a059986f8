#ifndef AFDO_SYMBOLIZE_CODE_SET_H_
#define AFDO_SYMBOLIZE_CODE_SET_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "afdo/binary/debug_info.h"
#include "afdo/binary/decoder.h"
#include "gcov_model/count.h"

namespace afdo {

// A routine's instructions, and how often they ran.
struct Code {
  struct Call {
    uint32_t instruction;
    uint32_t callee;  // In the CodeSet.
    Count count;
  };

  // That of the instruction that holds the address, if any does.
  std::optional<uint32_t> IndexOf(uint64_t address) const;

  const Routine* routine = nullptr;
  std::vector<Instruction> instructions;  // By address.
  std::vector<Count> counts;              // One for each.
  std::vector<Call> calls;
  Count head_count = 0;
};

// The routines of a program that a profile needs, in an order that does not
// depend on threads.
class CodeSet {
 public:
  CodeSet(DebugInfo& info, int jobs)
      : info_(info), jobs_(jobs), decoders_(jobs) {}

  // Appends and decodes the routines that hold the addresses, which are sorted,
  // unless it has them. Returns the index of each address's routine, or kNone.
  static constexpr uint32_t kNone = UINT32_MAX;
  std::vector<uint32_t> Add(absl::Span<const uint64_t> addresses);

  size_t size() const { return codes_.size(); }
  Code& operator[](size_t index) { return codes_[index]; }
  DebugInfo& info() { return info_; }
  int jobs() const { return jobs_; }

  // That of the routine that starts there, if it has been added, or kNone.
  uint32_t StartingAt(uint64_t entry) const;

 private:
  void Decode(Code& code, int worker);

  DebugInfo& info_;
  const int jobs_;
  std::vector<std::optional<Decoder>> decoders_;
  std::deque<Code> codes_;
  absl::flat_hash_map<uint64_t, uint32_t> by_entry_;
};

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_CODE_SET_H_
