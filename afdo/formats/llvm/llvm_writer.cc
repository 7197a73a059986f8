#include <algorithm>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/llvm/encodings.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/formats/llvm/llvm_format.h"
#include "afdo/formats/llvm/name_tables.h"
#include "gcov_model/canonicalize.h"

namespace afdo {
namespace {

// The functions' indices, in the order in which LLVM writes them.
std::vector<uint32_t> HottestFirst(const Profile& profile,
                                   const llvm::NameTables& tables, int jobs) {
  struct Key {
    auto operator<=>(const Key&) const = default;
    Count coldness;
    uint32_t name;
    uint32_t index;
  };
  std::vector<Key> keys(profile.functions.size());
  ForEachFunction(profile, jobs, [&](size_t i, int) {
    const Function& function = profile.functions[i];
    keys[i] = {~function.records[0].count,
               tables.function_index[function.symbol()],
               static_cast<uint32_t>(i)};
  });
  std::ranges::sort(keys);
  std::vector<uint32_t> order(keys.size());
  std::ranges::transform(keys, order.begin(), &Key::index);
  return order;
}

}  // namespace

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
  const bool is_text = options.format == Format::kLlvmText;
  std::vector<uint32_t> order;
  Statistics statistics;
  RunTogether(
      options.jobs,
      [&] { order = HottestFirst(profile, tables, options.jobs); },
      [&] {
        if (!is_text) statistics = SummarizeForLlvm(profile, options.jobs);
      });
  std::vector<Function> canonical = std::exchange(profile.functions, {});
  profile.functions.resize(order.size());
  const auto swap_orders = [&] {
    for (size_t i = 0; i < order.size(); ++i)
      std::swap(profile.functions[i], canonical[order[i]]);
  };
  swap_orders();
  const absl::Cleanup restore_order = [&] {
    swap_orders();
    profile.functions = std::move(canonical);
  };
  return is_text
             ? llvm::WriteText(profile, options.jobs, sink)
             : llvm::WriteBinary(profile, tables, statistics, options, sink);
}

}  // namespace afdo
