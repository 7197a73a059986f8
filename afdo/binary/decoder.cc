#include "afdo/binary/decoder.h"

#include <capstone/capstone.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <new>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "afdo/io/byte_cursor.h"

namespace afdo {
namespace {

constexpr size_t kLongestKey = 7;

uint64_t KeyOf(absl::string_view start) {
  uint64_t key = 1;
  for (const unsigned char byte : start) key = key << 8 | byte;
  return key;
}

}  // namespace

Decoder::Decoder(Machine machine) : machine_(machine) {
  // Capstone fills global tables when they are first used.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const bool x86 = machine == Machine::kX86;
  if (cs_open(x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, x86 ? CS_MODE_64 : CS_MODE_ARM,
              &capstone_) != CS_ERR_OK)
    throw std::bad_alloc();
  cs_option(capstone_, CS_OPT_DETAIL, CS_OPT_ON);
  decoded_ = cs_malloc(capstone_);
  if (decoded_ == nullptr) throw std::bad_alloc();
  Disassemble("\x48\x89\xc8\x90");
}

Decoder::~Decoder() {
  cs_free(decoded_, 1);
  cs_close(&capstone_);
}

bool Decoder::Disassemble(absl::string_view code) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(code.data());
  size_t size = code.size();
  uint64_t address = 0;
  return cs_disasm_iter(capstone_, &bytes, &size, &address, decoded_);
}

// Capstone lacks what came after AVX-512, and gets some sizes of that wrong.
// All of it has an operand byte, which takes as much as in a long NOP.
uint8_t Decoder::SizeOfNewX86(absl::string_view code) {
  ByteCursor in(code.substr(0, 15));
  uint8_t first = in.U8();
  while ((first & 0xf0) == 0x40 ||
         absl::StrContains("\x26\x2e\x36\x3e\x64\x65\x66\x67\xf2\xf3", first))
    first = in.U8();
  int map = 1;
  if (first == 0x62 || first == 0xc4) map = in.U8() & 7;
  if (first == 0x62 || first == 0xc4 || first == 0xc5) {
    in.Bytes(first == 0x62 ? 2 : 1);
  } else if (first != 0x0f) {
    return 1;
  }
  uint8_t opcode = in.U8();
  if (first == 0x0f && (opcode == 0x38 || opcode == 0x3a)) {
    map = opcode == 0x38 ? 2 : 3;
    opcode = in.U8();
  }
  const bool has_immediate =
      map == 3 || (map == 1 && absl::StrContains(
                                   "\x70\x71\x72\x73\xc2\xc4\xc5\xc6", opcode));
  const size_t start = in.rest().data() - code.data();
  const char operand = static_cast<char>(in.U8() & 0xc7);
  if (!in.ok()) return 1;
  if ((operand & 0xc0) == 0xc0) return start + 1 + has_immediate;
  if (!Disassemble(
          absl::StrCat("\x0f\x1f", std::string(1, operand), in.rest())))
    return 1;
  return start + decoded_->size - 2 + has_immediate;
}

Decoder::Form Decoder::X86Form(absl::string_view code) {
  constexpr char kAvx512 = 0x62;
  if (code[0] == kAvx512 || !Disassemble(code))
    return {.size = SizeOfNewX86(code)};
  const cs_x86& x86 = decoded_->detail->x86;
  const auto is = [&](x86_insn_group group) {
    return cs_insn_group(capstone_, decoded_, group);
  };
  const unsigned id = decoded_->id;
  Form form = {.size = static_cast<uint8_t>(decoded_->size)};
  form.fixed_size = x86.encoding.disp_offset != 0  ? x86.encoding.disp_offset
                    : x86.encoding.imm_offset != 0 ? x86.encoding.imm_offset
                                                   : form.size;
  const bool direct = is(X86_GRP_BRANCH_RELATIVE);
  if (is(X86_GRP_CALL)) {
    form.flow = direct ? Flow::kCall : Flow::kIndirectCall;
  } else if (id == X86_INS_JMP) {
    form.flow = direct ? Flow::kJump : Flow::kIndirectJump;
  } else if (direct) {
    form.flow = Flow::kBranch;
  } else if (is(X86_GRP_RET) || id == X86_INS_UD2 || id == X86_INS_INT3) {
    form.flow = Flow::kStop;
  } else if (id == X86_INS_NOP) {
    form.flow = Flow::kNop;
  }
  if (direct) {
    form.is_relative = true;
    form.operand_size = form.size - form.fixed_size;
  }
  for (const cs_x86_op& operand : absl::Span(x86.operands, x86.op_count)) {
    if (operand.type != X86_OP_MEM) continue;
    form.is_relative = operand.mem.base == X86_REG_RIP;
    if (form.is_relative || operand.mem.base == X86_REG_INVALID)
      form.operand_size = 4;
  }
  return form;
}

Decoder::Form Decoder::ArmForm(absl::string_view code) {
  Form form = {.size = 4, .fixed_size = 4};
  if (!Disassemble(code)) {
    // It lacks the branches that check a pointer's signature.
    const uint32_t word = ByteCursor(code).U32();
    constexpr Flow kFlows[] = {Flow::kIndirectJump, Flow::kIndirectCall,
                               Flow::kStop, Flow::kStop};
    if (word >> 25 == 0x6b) form.flow = kFlows[word >> 21 & 3];
    return form;
  }
  const cs_arm64& arm = decoded_->detail->arm64;
  form.flow = [&] {
    switch (decoded_->id) {
      case ARM64_INS_B:
        return arm.cc == ARM64_CC_INVALID || arm.cc >= ARM64_CC_AL
                   ? Flow::kJump
                   : Flow::kBranch;
      case ARM64_INS_CBZ:
      case ARM64_INS_CBNZ:
      case ARM64_INS_TBZ:
      case ARM64_INS_TBNZ:
        return Flow::kBranch;
      case ARM64_INS_BL:
        return Flow::kCall;
      case ARM64_INS_BLR:
        return Flow::kIndirectCall;
      case ARM64_INS_BR:
        return Flow::kIndirectJump;
      case ARM64_INS_RET:
      case ARM64_INS_BRK:
        return Flow::kStop;
      case ARM64_INS_NOP:
        return Flow::kNop;
      default:
        return Flow::kNext;
    }
  }();
  form.is_relative = HasTarget(form.flow);
  if (form.is_relative)
    form.distance = arm.operands[arm.op_count - 1].imm - form.size;
  return form;
}

// A program has few forms, and Capstone takes a microsecond for each.
Decoder::Form Decoder::FormOf(absl::string_view code) {
  uint8_t& sizes = key_sizes_[static_cast<uint8_t>(code[0])];
  for (unsigned left = sizes; left != 0; left &= left - 1) {
    const auto found =
        forms_.find(KeyOf(code.substr(0, std::countr_zero(left))));
    if (found != forms_.end()) return found->second;
  }
  const Form form = machine_ == Machine::kX86 ? X86Form(code) : ArmForm(code);
  if (form.fixed_size != 0 && form.fixed_size <= kLongestKey &&
      form.size <= code.size()) {
    forms_.emplace(KeyOf(code.substr(0, form.fixed_size)), form);
    sizes |= 1 << form.fixed_size;
  }
  return form;
}

void Decoder::Decode(absl::string_view code, uint64_t address,
                     std::vector<Instruction>& instructions) {
  while (!code.empty()) {
    const Form form = FormOf(code);
    if (form.size > code.size()) {
      instructions.push_back({address++, 0, 1, Flow::kNext});
      code.remove_prefix(1);
      continue;
    }
    ByteCursor rest(code.substr(form.fixed_size));
    const int64_t operand = form.operand_size == 4   ? rest.Read<int32_t>()
                            : form.operand_size == 1 ? rest.Read<int8_t>()
                                                     : form.distance;
    instructions.push_back(
        {address, operand + (form.is_relative ? address + form.size : 0),
         form.size, form.flow});
    address += form.size;
    code.remove_prefix(form.size);
  }
}

}  // namespace afdo
