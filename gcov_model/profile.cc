#include "gcov_model/profile.h"

#include <algorithm>

#include "afdo/base/status_macros.h"

namespace afdo {

namespace {

constexpr size_t kBytesPerBatch = 192 << 10;

template <typename BytesOf>
std::vector<Batch> SplitByBytes(size_t count, BytesOf bytes_of) {
  std::vector<Batch> batches;
  size_t bytes = kBytesPerBatch;
  for (size_t i = 0; i < count; ++i) {
    if (bytes >= kBytesPerBatch) {
      batches.push_back({i, i});
      bytes = 0;
    }
    ++batches.back().end;
    bytes += bytes_of(i);
  }
  return batches;
}

}  // namespace

std::vector<Batch> SplitIntoBatches(const Profile& profile) {
  return SplitByBytes(profile.functions.size(), [&](size_t i) {
    return profile.functions[i].records.size() * sizeof(Record);
  });
}

std::vector<Batch> SplitIntoBatches(const SymbolTable& symbols) {
  return SplitByBytes(symbols.size(), [&](SymbolId id) {
    return sizeof(Name) + symbols.name(id).size();
  });
}

void PartBatch::ForEach(
    const Profile& profile,
    absl::FunctionRef<void(const FunctionPart&)> visit) const {
  for (size_t i = functions.begin; i < functions.end; ++i) {
    const Function& function = profile.functions[i];
    const uint32_t size = function.records.size();
    visit({function, i == functions.begin ? first_record : 0,
           i + 1 == functions.end ? end_record : size});
  }
}

// Only a batch's last function can be large. It has few parts, because a writer
// may have to look at all later records for each.
std::vector<PartBatch> SplitIntoParts(const Profile& profile) {
  constexpr uint32_t kMostParts = 32;
  std::vector<PartBatch> parts;
  for (Batch batch : SplitIntoBatches(profile)) {
    const uint32_t size = profile.functions[batch.end - 1].records.size();
    const uint32_t step =
        std::max<uint32_t>(kBytesPerBatch / sizeof(Record), size / kMostParts);
    for (uint32_t begin = 0; begin < size; begin += step) {
      parts.push_back({batch, begin, std::min(size, begin + step)});
      batch.begin = batch.end - 1;
    }
  }
  return parts;
}

void ForEachPart(
    const Profile& profile, int jobs,
    absl::FunctionRef<void(const FunctionPart&, int worker)> visit) {
  const std::vector<PartBatch> batches = SplitIntoParts(profile);
  ParallelFor(batches.size(), jobs, [&](size_t batch, int worker) {
    batches[batch].ForEach(
        profile, [&](const FunctionPart& part) { visit(part, worker); });
  });
}

void ForEachSymbol(const SymbolTable& symbols, int jobs, Task visit) {
  const std::vector<Batch> batches = SplitIntoBatches(symbols);
  ParallelFor(batches.size(), jobs, [&](size_t batch, int worker) {
    for (size_t id = batches[batch].begin; id < batches[batch].end; ++id)
      visit(id, worker);
  });
}

absl::Status TryForEachFunction(const Profile& profile, int jobs,
                                FallibleTask visit) {
  const std::vector<Batch> batches = SplitIntoBatches(profile);
  return TryParallelFor(batches.size(), jobs, [&](size_t batch, int worker) {
    for (size_t i = batches[batch].begin; i < batches[batch].end; ++i) {
      AFDO_RETURN_IF_ERROR(visit(i, worker));
    }
    return absl::OkStatus();
  });
}

void ForEachFunction(const Profile& profile, int jobs, Task visit) {
  TryForEachFunction(profile, jobs, [&](size_t index, int worker) {
    visit(index, worker);
    return absl::OkStatus();
  }).IgnoreError();
}

bool AnyFunction(const Profile& profile, int jobs,
                 absl::FunctionRef<bool(const Function&)> test) {
  return !TryForEachFunction(profile, jobs, [&](size_t index, int) {
            return test(profile.functions[index]) ? absl::CancelledError()
                                                  : absl::OkStatus();
          }).ok();
}

WideCount SampleCount(const Profile& profile) {
  WideCount samples = 0;
  for (const Function& function : profile.functions) {
    samples += SampleCount(function);
  }
  return samples;
}

bool HasAttributes(const Profile& profile) {
  return profile.llvm.pre_inlined ||
         std::ranges::any_of(profile.functions, [](const Function& function) {
           return std::ranges::any_of(function.extras, &BodyExtras::attributes);
         });
}

std::vector<uint8_t> SymbolUses(const Profile& profile, int jobs) {
  // Each thread has marks of its own, and more would only wait for memory.
  constexpr int kMostJobs = 4;
  std::vector<std::vector<uint8_t>> seen(std::min(jobs, kMostJobs));
  const size_t size = profile.symbols.size();
  ForEachPart(profile, seen.size(), [&](const FunctionPart& part, int worker) {
    seen[worker].resize(kRecordKinds * size);
    uint8_t* const marks = seen[worker].data();
    // A plain store for every kind, since a test would be mispredicted.
    for (const Record& record : part.records().subspan(part.begin == 0))
      marks[kRecordKinds * record.symbol() +
            static_cast<size_t>(record.kind())] = 1;
  });
  std::vector<uint8_t> uses(size);
  for (const std::vector<uint8_t>& marks : seen) {
    for (size_t id = 0; id < marks.size() / kRecordKinds; ++id) {
      const auto marked = [&](RecordKind kind) {
        return marks[kRecordKinds * id + static_cast<size_t>(kind)];
      };
      uses[id] |= marked(RecordKind::kTarget) * kUsedAsTarget |
                  marked(RecordKind::kBody) * kUsedInlined |
                  marked(RecordKind::kVtable) * kUsedAsVtable;
    }
  }
  for (const Function& function : profile.functions)
    uses[function.symbol()] |= kUsedAsFunction;
  return uses;
}

}  // namespace afdo
