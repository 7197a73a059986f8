#include "afdo/formats/profile_io.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcov/gcov_reader.h"
#include "afdo/formats/gcov/gcov_writer.h"
#include "afdo/formats/llvm/binary_reader.h"
#include "afdo/formats/llvm/llvm_writer.h"
#include "afdo/formats/llvm/text_reader.h"
#include "afdo/formats/signature.h"
#include "afdo/io/gcov_magic.h"
#include "gcov_model/canonicalize.h"

namespace afdo {
namespace {

absl::Status CheckDepth(const Input& input, const Function& function) {
  if (function.records.size() <= kMaxInlineDepth) return absl::OkStatus();
  std::vector<uint32_t> depths;
  InlineDepths(function, depths);
  if (std::ranges::max(depths) <= kMaxInlineDepth) return absl::OkStatus();
  return input.Error(
      input.offset(),
      absl::StrCat("the function before here is inlined more than ",
                   kMaxInlineDepth, " levels deep"));
}

absl::Status ReadByContent(Input& input, const ReadTarget& target) {
  if (!input.Fill(kSignatureSize))
    AFDO_RETURN_IF_ERROR(input.ReadAll().status());
  const absl::string_view start = input.window();
  if (IsCutSignature(start)) return input.Truncated("its signature");
  if (HasLlvmBinaryMagic(start)) return ReadLlvmBinary(input, target);
  if (IsLlvmText(start.substr(0, kSignatureSize)))
    return ReadLlvmText(input, target);
  if (OrderOfMagic(start)) return ReadGcov(input, target);
  const std::optional<absl::string_view> wrong =
      DescribeWrongFile(start.substr(0, kSignatureSize));
  return wrong.has_value() ? input.Error(0, *wrong)
                           : ReadLlvmText(input, target);
}

}  // namespace

absl::Status ReadFunctions(Input& input, const ReadTarget& target) {
  const auto add = [&](Function& function) {
    AFDO_RETURN_IF_ERROR(CheckDepth(input, function));
    return target.add(function);
  };
  AFDO_RETURN_IF_ERROR(ReadByContent(
      input, {target.symbols, target.info, add, target.keep_local_suffixes}));
  return input.Finish();
}

absl::StatusOr<WriteReport> WriteProfile(Profile& profile,
                                         const WriteOptions& options,
                                         ByteSink& sink) {
  if (!IsGcov(options.format)) return WriteLlvm(profile, options, sink);
  Canonicalize(profile, options.jobs);
  return WriteGcov(profile, options, sink);
}

}  // namespace afdo
