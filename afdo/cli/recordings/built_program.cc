#include "afdo/cli/recordings/built_program.h"

#include "afdo/testing/status_matchers.h"

namespace afdo {

BuiltProgram::BuiltProgram(const std::string& path)
    : program_(Unwrap(Program::Open(path, {}))) {}

std::vector<Instruction> BuiltProgram::InstructionsOf(
    absl::string_view function) const {
  const uint64_t address = program_->AddressOfSymbol(function).value();
  const ElfFile& file = program_->code();
  const absl::string_view code =
      file.BytesAt(address).substr(0, program_->FunctionAt(address)[0].size);
  std::vector<Instruction> instructions;
  Decoder(program_->machine())
      .Decode(code, kBase + (code.data() - file.bytes().data()), instructions);
  return instructions;
}

PerfWriter BuiltProgram::Start(TestEvent event, bool with_id) const {
  PerfWriter perf({event});
  perf.Exec(1, 1);
  perf.Map({.path = program_->path(),
            .start = kBase,
            .size = 1 << 24,
            .inode = IdentityOf(program_->path()).value().second});
  if (with_id) perf.BuildId(program_->path(), program_->code().build_id());
  return perf;
}

void BuiltProgram::Sample(absl::string_view function, int times,
                          PerfWriter& perf) const {
  for (const Instruction& one : InstructionsOf(function))
    perf.Sample({.address = one.address}, times);
}

void BuiltProgram::Run(absl::string_view function, int times,
                       PerfWriter& perf) const {
  constexpr uint64_t kAfar = 0x1000;
  const std::vector<Instruction> code = InstructionsOf(function);
  perf.Sample(
      {.address = code[0].address,
       .branches = {{code.back().address, kAfar}, {kAfar, code[0].address}}},
      times);
}

}  // namespace afdo
