#ifndef AFDO_BINARY_DECODER_H_
#define AFDO_BINARY_DECODER_H_

#include <array>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"

struct cs_insn;

namespace afdo {

enum class Machine { kX86, kArm };  // Both with 64 bits.

// What runs after an instruction.
enum class Flow : uint8_t {
  kNext,
  kNop,  // The next too, if it runs at all.
  kCall,
  kIndirectCall,
  kBranch,  // The target or the next.
  kJump,
  kIndirectJump,
  kStop,  // A return or a trap.
};

constexpr bool EndsBlock(Flow flow) { return flow >= Flow::kBranch; }
constexpr bool FallsThrough(Flow flow) { return flow <= Flow::kBranch; }
constexpr bool HasTarget(Flow flow) {
  return flow == Flow::kCall || flow == Flow::kBranch || flow == Flow::kJump;
}

struct Instruction {
  uint64_t address;
  // The target if it has one, or else a fixed address in memory, or 0.
  uint64_t operand;
  uint8_t size;
  Flow flow;
};

// Capstone, behind a cache. It serves one thread.
class alignas(64) Decoder {
 public:
  explicit Decoder(Machine machine);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  // Appends the instructions of `code`, which is loaded at `address`.
  void Decode(absl::string_view code, uint64_t address,
              std::vector<Instruction>& instructions);

 private:
  // What all instructions that start with the same bytes have in common.
  struct Form {
    int32_t distance = 0;  // To an operand that those bytes give.
    uint8_t size = 1;
    uint8_t fixed_size = 0;    // Of those bytes, or 0 if it is not known.
    uint8_t operand_size = 0;  // Of one that follows them.
    bool is_relative = false;
    Flow flow = Flow::kNext;
  };

  Form FormOf(absl::string_view code);
  bool Disassemble(absl::string_view code);
  Form X86Form(absl::string_view code);
  uint8_t SizeOfNewX86(absl::string_view code);
  Form ArmForm(absl::string_view code);

  const Machine machine_;
  size_t capstone_ = 0;
  cs_insn* decoded_ = nullptr;
  absl::flat_hash_map<uint64_t, Form> forms_;
  // By a key's first byte, a bit for each size that such keys have.
  std::array<uint8_t, 256> key_sizes_ = {};
};

}  // namespace afdo

#endif  // AFDO_BINARY_DECODER_H_
