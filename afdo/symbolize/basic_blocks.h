#ifndef AFDO_SYMBOLIZE_BASIC_BLOCKS_H_
#define AFDO_SYMBOLIZE_BASIC_BLOCKS_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "afdo/binary/elf_file.h"
#include "afdo/symbolize/code_set.h"
#include "afdo/symbolize/flow_graph.h"

namespace afdo {

struct BasicBlocks {
  // A call or a jump to a fixed address outside.
  struct Call {
    uint32_t instruction;
    uint32_t block;  // One that runs as often.
    uint64_t target;
  };

  // Each block with an edge is on a way from the outside back to it.
  FlowGraph graph;
  uint32_t entry = 0;
  // Block N has the instructions from starts[N] up to starts[N + 1]. Some
  // blocks only stand for a way, and are empty.
  std::vector<uint32_t> starts;
  std::vector<Call> calls;
};

// `sampled` are instructions that ran, even if no way to them is known. The
// code must hold its routine's entry.
BasicBlocks FindBasicBlocks(const Code& code, const ElfFile& file,
                            absl::Span<const uint32_t> sampled);

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_BASIC_BLOCKS_H_
