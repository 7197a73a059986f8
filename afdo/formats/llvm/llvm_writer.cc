#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/encodings.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/formats/llvm/llvm_format.h"
#include "afdo/formats/llvm/name_tables.h"
#include "gcov_model/canonicalize.h"

namespace afdo {

absl::StatusOr<WriteReport> WriteLlvm(Profile& profile,
                                      const WriteOptions& asked,
                                      ByteSink& sink) {
  WriteOptions options = asked;
  options.hash_names =
      options.format == Format::kLlvmExtBinary &&
      (options.hash_names || UsesHashedNames(profile, options.jobs));
  if (options.hash_names) {
    AFDO_RETURN_IF_ERROR(HashNames(profile, options.jobs));
  }
  Canonicalize(profile, options.jobs);
  for (SymbolId id = 0; id < profile.symbols.size(); ++id) {
    if (profile.symbols.file(id) != kNoFile) {
      return absl::FailedPreconditionError(
          absl::StrCat("LLVM's formats cannot hold the symbol ",
                       profile.symbols.Describe(id)));
    }
  }

  const llvm::NameTables tables = llvm::MakeNameTables(profile);
  std::ranges::sort(profile.functions, {}, [&](const Function& function) {
    return std::pair(~function.records[0].count,
                     tables.function_index[function.symbol()]);
  });
  const absl::Cleanup restore_order = [&] {
    std::ranges::sort(profile.functions, {}, &Function::symbol);
  };
  return options.format == Format::kLlvmText
             ? llvm::WriteText(profile, options.jobs, sink)
             : llvm::WriteBinary(profile, tables, options, sink);
}

}  // namespace afdo
