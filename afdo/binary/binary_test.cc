#include <dwarf.h>

#include <map>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/binary/debug_info.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"
#include "gcov_model/discriminator.h"

namespace afdo {
namespace {

using ::testing::ElementsAre;

using BinaryTest = SandboxTest;

constexpr absl::string_view kSource = R"(#include <algorithm>
#include <stdexcept>
void Unused(int* p) { std::reverse(p, p + 9); }
int main(int argc, char** argv) {
  if (argc > 9) throw std::range_error("");
  std::sort(argv, argv + argc);
  return **argv;
})";

TEST_F(BinaryTest, LineTablesAreWhatLibdwReads) {
  Write("sub/p.cc", kSource);
  for (const char* compile :
       {"g++ -gdwarf-4", "g++ -gdwarf-5 -ffunction-sections -Wl,--gc-sections",
        "g++ -g -gdwarf64", "clang++ -gdwarf-5 -fdebug-info-for-profiling"}) {
    SCOPED_TRACE(compile);
    ASSERT_THAT(Run(absl::StrCat(compile, " -O2 -o p sub/p.cc")), Succeeds());
    const auto program = Unwrap(Program::Open(Path("p"), {}));
    const auto info = Unwrap(DebugInfo::Open(*program, 1));
    const Routine* main = info->RoutineAt(*program->AddressOfSymbol("main"), 0);
    ASSERT_NE(main, nullptr);
    EXPECT_THAT(std::string(info->SourceOf(*main, 0).path),
                ::testing::EndsWith("/files/sub/p.cc"));
    EXPECT_EQ(info->SourceOf(*main, 0).line, 4);
    std::map<uint64_t, std::pair<uint32_t, uint32_t>> ours;
    for (const LineRow& row : info->LinesOf(*main, 0)) {
      if (row.line != LineRow::kEnd)
        ours[row.address] = {row.line, row.discriminator};
    }

    const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(
        dwarf_begin_elf(program->code().handle(), DWARF_C_READ, nullptr),
        dwarf_end);
    Dwarf_CU* unit = nullptr;
    Dwarf_Die entry;
    ASSERT_EQ(dwarf_get_units(dwarf.get(), nullptr, &unit, nullptr, nullptr,
                              &entry, nullptr),
              0);
    EXPECT_GT(ours.size(), 100);
    for (const auto& [address, place] : ours) {
      Dwarf_Line* const row = dwarf_getsrc_die(&entry, address);
      int line = -1;
      unsigned discriminator = 0;
      dwarf_lineno(row, &line);
      dwarf_linediscriminator(row, &discriminator);
      ASSERT_EQ(place, (std::pair<uint32_t, uint32_t>(line, discriminator)))
          << address;
    }
  }
}

TEST(LineTable, ADamagedOneGivesNothing) {
  for (const absl::string_view bytes : {"", "\x10\x01\x01\x01\x04"}) {
    EXPECT_FALSE(ReadLineRows({bytes}, 0));
    EXPECT_FALSE(ReadSourcePaths({bytes}, 9, ""));
  }
}

// The C library has AVX-512 and more that Capstone does not know.
TEST_F(BinaryTest, InstructionsStartWhereObjdumpSays) {
  const RunResult listing = Run(
      "cp -L \"$(gcc -print-file-name=libc.so.6)\" libc && objdump -d -j .text "
      "--no-show-raw-insn libc | awk -F: '/^ +[0-9a-f]+:\\t/ { print $1 }'");
  std::vector<uint64_t> expected;
  for (const absl::string_view line :
       absl::StrSplit(listing.out, '\n', absl::SkipEmpty()))
    ASSERT_TRUE(absl::SimpleHexAtoi(line, &expected.emplace_back()));
  ASSERT_GT(expected.size(), 100'000);
  const ElfFile file = Unwrap(ElfFile::Open(Path("libc")));
  std::vector<Instruction> found;
  Decoder(file.header().e_machine == EM_X86_64 ? Machine::kX86 : Machine::kArm)
      .Decode(
          file.BytesAt(expected[0]).substr(0, expected.back() - expected[0]),
          expected[0], found);
  for (const Instruction& one : found) {
    // objdump joins FWAIT to what follows.
    if (file.BytesAt(one.address - 1)[0] == '\x9b') continue;
    ASSERT_TRUE(std::ranges::binary_search(expected, one.address))
        << std::hex << one.address;
  }
  EXPECT_GE(found.size() + 1, expected.size());
}

std::vector<std::pair<Flow, uint64_t>> FlowsOf(
    Machine machine, const std::vector<uint8_t>& bytes) {
  std::vector<Instruction> instructions;
  Decoder(machine).Decode(
      {reinterpret_cast<const char*>(bytes.data()), bytes.size()}, 0x100,
      instructions);
  std::vector<std::pair<Flow, uint64_t>> flows;
  flows.reserve(instructions.size());
  for (const Instruction& one : instructions)
    flows.emplace_back(one.flow, one.operand);
  return flows;
}

TEST(Decoder, FindsWhereControlGoes) {
  using enum Flow;
  using ::testing::Pair;
  EXPECT_THAT(FlowsOf(Machine::kX86,
                      {0x74, 0x10, 0x74, 0xf0, 0xe8, 1,    0,    0,    0,
                       0xff, 0xd0, 0x3e, 0xff, 0xe0, 0x48, 0x8d, 0x05, 2,
                       0,    0,    0,    0x66, 0x90, 0xeb, 0,    0xf3, 0xc3}),
              ElementsAre(Pair(kBranch, 0x112), Pair(kBranch, 0xf4),
                          Pair(kCall, 0x10a), Pair(kIndirectCall, 0),
                          Pair(kIndirectJump, 0), Pair(kNext, 0x117),
                          Pair(kNop, 0), Pair(kJump, 0x119), Pair(kStop, 0)));
  // An addition that says how to round.
  EXPECT_THAT(
      FlowsOf(Machine::kX86, {0x62, 0xf1, 0x7c, 0x18, 0x58, 0xc1, 0xc3}),
      ElementsAre(Pair(kNext, 0), Pair(kStop, 0)));
  // b.ne, tbz, bl, b backwards, blr, br, ret and retaa.
  EXPECT_THAT(
      FlowsOf(Machine::kArm,
              {0x41, 0,    0,    0x54, 0x40, 0,    0x08, 0x36, 4,    0,   0,
               0x94, 0xff, 0xff, 0xff, 0x17, 0,    0,    0x3f, 0xd6, 0,   0,
               0x1f, 0xd6, 0xc0, 3,    0x5f, 0xd6, 0xff, 0x0b, 0x5f, 0xd6}),
      ElementsAre(Pair(kBranch, 0x108), Pair(kBranch, 0x10c),
                  Pair(kCall, 0x118), Pair(kJump, 0x108),
                  Pair(kIndirectCall, 0), Pair(kIndirectJump, 0),
                  Pair(kStop, 0), Pair(kStop, 0)));
}

TEST(Producer, IsTheCompilerThatWillReadTheProfile) {
  const auto name = [](absl::string_view text) {
    const std::optional<Producer> producer = ParseProducer(text);
    return producer ? producer->Name() : "";
  };
  EXPECT_EQ(name("GNU C++17 12.2.0 -mtune=generic -I/clang"), "GCC 12");
  EXPECT_EQ(name("GNU GIMPLE 9.4.0"), "GCC 9");
  EXPECT_EQ(name("Debian clang version 14.0.6"), "LLVM");
  EXPECT_EQ(name("clang LLVM (rustc version 1.95.0)"), "LLVM");
  EXPECT_EQ(name("GNU AS 2.40"), "");
  EXPECT_EQ(name("Go cmd/compile go1.22"), "");
}

TEST(Discriminator, UnpacksWhatEachCompilerPacks) {
  EXPECT_EQ(UnpackForGcc16(3 | 4 << 8 | 5 << 15), (Discriminator{3, 4, 5}));
  EXPECT_EQ(UnpackForClang(0), Discriminator());
  EXPECT_EQ(UnpackForClang(6), (Discriminator{3, 1, 0}));
  EXPECT_EQ(UnpackForClang(1 | 8 << 2), (Discriminator{0, 8, 0}));
  EXPECT_EQ(UnpackForClang(0xc2 | 2 << 15), (Discriminator{33, 2, 0}));
}

}  // namespace
}  // namespace afdo
