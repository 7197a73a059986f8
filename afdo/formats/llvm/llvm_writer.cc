#include "afdo/formats/llvm/llvm_writer.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/binary_writer.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/formats/llvm/name_tables.h"
#include "afdo/formats/llvm/text_writer.h"
#include "gcov_model/canonicalize.h"

namespace afdo {

absl::StatusOr<WriteReport> WriteLlvm(Profile& profile, WriteOptions options,
                                      ByteSink& sink) {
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
          absl::StrCat(FormatName(options.format), " cannot hold the symbol ",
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
