#ifndef AFDO_FORMATS_INSTR_PIECES_H_
#define AFDO_FORMATS_INSTR_PIECES_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace afdo::instr {

// Spreads a stream over threads. They take turns at `cut`, which gives the next
// piece, valid until it is called again, or nothing at the end. The same worker
// then gives that to `parse`. Returns the error of the earliest piece.
absl::Status ForEachPiece(
    int jobs,
    absl::FunctionRef<absl::StatusOr<absl::string_view>(int worker)> cut,
    absl::FunctionRef<absl::Status(absl::string_view piece, int worker)> parse);

}  // namespace afdo::instr

#endif  // AFDO_FORMATS_INSTR_PIECES_H_
