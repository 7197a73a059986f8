#ifndef AFDO_SYMBOLIZE_POSITIONS_H_
#define AFDO_SYMBOLIZE_POSITIONS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "afdo/symbolize/code_set.h"
#include "gcov_model/discriminator.h"
#include "gcov_model/function.h"

namespace afdo {

// Turns the counts of instructions into those of source positions, for one
// thread.
class alignas(64) PositionFinder {
 public:
  // With `flow_sensitive`, LLVM's discriminators are kept whole.
  PositionFinder(CodeSet& codes, int worker, bool flow_sensitive,
                 SymbolTable& symbols)
      : codes_(codes),
        worker_(worker),
        flow_sensitive_(flow_sensitive),
        symbols_(symbols) {}

  // Records repeat where GCC has numbered the copies of a block, and are to be
  // added. Nothing if the function's name or first line is not known.
  std::optional<Function> FunctionOf(const Code& code);

 private:
  void Start(const Code& code);
  SymbolId SymbolOf(const SourceFunction& function);
  Discriminator Unpack(uint32_t discriminator) const;
  Location LocationOf(uint32_t scope, uint32_t line,
                      uint32_t discriminator) const;
  uint32_t BodyOf(uint32_t scope);
  void AddPositions(const Code& code);
  Function Join();

  CodeSet& codes_;
  const int worker_;
  const bool flow_sensitive_;
  SymbolTable& symbols_;
  absl::flat_hash_map<const SourceFunction*, SymbolId> ids_;

  // Of the function at hand.
  Producer producer_;
  Scopes scopes_;
  std::vector<uint32_t> scope_of_;     // For each instruction.
  std::vector<uint32_t> position_of_;  // Likewise its record, or 0.
  std::vector<uint32_t> bodies_;       // For each scope its record, or 0.
  RawVector<Record> records_;          // They repeat.
};

}  // namespace afdo

#endif  // AFDO_SYMBOLIZE_POSITIONS_H_
