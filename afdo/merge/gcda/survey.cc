#include "afdo/merge/gcda/survey.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/merge/gcda/file_outline.h"

namespace afdo {
namespace {

using Copy = GcdaCatalog::Copy;

// Notices whether the copies of a file differ in outline.
struct Agreement {
  void Add(uint64_t fingerprint) {
    uint64_t known = 0;
    if (!first.compare_exchange_strong(known, fingerprint) &&
        known != fingerprint) {
      disputed = true;
    }
  }

  std::atomic<uint64_t> first = 0;
  std::atomic<bool> disputed = false;
};

absl::Status SurveyInput(const GcdaCatalog& catalog,
                         const MergeOptions& options, uint32_t index,
                         std::vector<Agreement>& agreements,
                         InputReport& input) {
  if (!input.used()) return absl::OkStatus();
  TreeDigest tree;
  struct alignas(64) Seen {
    GcdaFile file;
    bool is_counted;
    uint64_t size;
    std::string sha256;
    WideCount samples;
    std::optional<uint64_t> fingerprint;
  };
  std::vector<Seen> seen(options.jobs);
  const auto read = [&](uint32_t item, int worker) {
    const Copy copy = {index, item};
    Seen& own = seen[worker];
    Digest digest;
    AFDO_ASSIGN_OR_RETURN(
        const bool has_counts,
        catalog.Read(copy, own.file,
                     options.describe_inputs ? &digest : nullptr));
    own.size = digest.size();
    if (options.describe_inputs) own.sha256 = digest.Sha256Hex();
    own.is_counted = has_counts && !catalog.IsDropped(copy);
    if (!own.is_counted) return absl::OkStatus();
    own.samples = own.file.ArcTotal();
    if (options.failure_mode != FailureMode::kAny)
      own.fingerprint = FileOutline::Fingerprint(own.file);
    return absl::OkStatus();
  };
  const auto note = [&](uint32_t item, int worker) {
    const Copy copy = {index, item};
    const Seen& own = seen[worker];
    if (options.describe_inputs)
      tree.Add(std::string(catalog.OwnPathOf(copy)), own.size, own.sha256);
    if (!own.is_counted) return absl::OkStatus();
    if (input.format_name.empty())
      input.format_name = own.file.header.FormatName();
    input.samples += own.samples;
    if (own.fingerprint) agreements[catalog.FileOf(copy)].Add(*own.fingerprint);
    return absl::OkStatus();
  };
  AFDO_RETURN_IF_ERROR(
      ParallelPipeline(catalog.ItemsOf(index), options.jobs, read, note));
  // The catalog has described what it holds.
  if (input.sha256.empty()) {
    input.size = tree.size();
    input.sha256 = tree.Sha256Hex();
  }
  return absl::OkStatus();
}

// Admits the copies of a file from the best supported down, which does not
// depend on the order of the inputs.
absl::Status SettleDispute(const GcdaCatalog& catalog, size_t index,
                           FailureMode mode, std::vector<InputReport>& inputs) {
  std::vector<std::pair<uint64_t, Copy>> copies;
  absl::flat_hash_map<uint64_t, std::pair<size_t, WideCount>> support;
  GcdaFile file;
  for (const Copy& copy : catalog.CopiesOf(index)) {
    if (!inputs[copy.input].used()) continue;
    AFDO_ASSIGN_OR_RETURN(const bool has_counts, catalog.Read(copy, file));
    if (!has_counts) continue;
    copies.emplace_back(FileOutline::Fingerprint(file), copy);
    auto& [votes, samples] = support[copies.back().first];
    ++votes;
    samples += file.ArcTotal();
  }
  if (support.size() < 2) return absl::OkStatus();
  std::ranges::stable_sort(copies, [&](const auto& a, const auto& b) {
    return std::tie(support.at(b.first), inputs[a.second.input].path) <
           std::tie(support.at(a.first), inputs[b.second.input].path);
  });
  FileOutline outline;
  for (const auto& [fingerprint, copy] : copies) {
    if (!inputs[copy.input].used()) continue;
    AFDO_RETURN_IF_ERROR(catalog.Read(copy, file).status());
    AFDO_RETURN_IF_ERROR(LeaveOutIfFailed(
        outline.Admit(file, catalog.NameOf(copy)), mode, inputs[copy.input]));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status SurveyGcda(const GcdaCatalog& catalog, const MergeOptions& options,
                        std::vector<InputReport>& inputs) {
  std::vector<Agreement> agreements(catalog.size());
  AFDO_RETURN_IF_ERROR(
      TryParallelFor(inputs.size(), options.jobs, [&](size_t i, int) {
        return LeaveOutIfFailed(
            SurveyInput(catalog, options, i, agreements, inputs[i]),
            options.failure_mode, inputs[i]);
      }));
  for (size_t file = 0; file < catalog.size(); ++file) {
    if (!agreements[file].disputed) continue;
    AFDO_RETURN_IF_ERROR(
        SettleDispute(catalog, file, options.failure_mode, inputs));
  }
  return absl::OkStatus();
}

}  // namespace afdo
