#ifndef AFDO_FORMATS_READER_H_
#define AFDO_FORMATS_READER_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "afdo/formats/format.h"
#include "gcov_model/function.h"
#include "gcov_model/llvm_traits.h"
#include "gcov_model/summary.h"
#include "gcov_model/symbol_table.h"

namespace afdo {

// What a file says about itself, besides its functions.
struct FileInfo {
  Format format = Format::kGcovLegacy;
  LlvmTraits llvm;
  std::optional<Summary> stored_summary;
  // Version 3 in a layout from before GCC 16.1, which no release reads.
  bool early_layout = false;
  // Written on a host of the other byte order, so GCC here would reject it.
  bool foreign_byte_order = false;
  // Some name's file is the empty string, which the model takes for no file.
  // Only known if symbols are kept.
  bool empty_file_name = false;
};

// Where a reader puts a file. It hands over one function at a time, so that a
// file is never resident, and reuses that function's memory for the next.
struct ReadTarget {
  // Null to check and count only: every symbol is then 0.
  SymbolTable* symbols;
  // `format` is set before the first function, and the rest by the end.
  FileInfo& info;
  // Records come in the file's order, and a file may repeat a function or a
  // record. The callee may change the function. Its error stops the reading.
  absl::FunctionRef<absl::Status(Function&)> add;
  // Gives names as the compiler sees them; see gcov/local_names.h.
  bool keep_local_suffixes = false;
};

}  // namespace afdo

#endif  // AFDO_FORMATS_READER_H_
