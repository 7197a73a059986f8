#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/instr/text_lines.h"
#include "afdo/formats/instr/writer.h"

namespace afdo::instr {
namespace {

constexpr std::array<const char*, 3> kKindLabels = {
    "IndirectCallTarget", "MemOPSize", "VTableTarget"};

// Whether `name` comes back as it is from the start of a line.
absl::Status CheckName(absl::string_view name, bool is_target) {
  const bool is_misread =
      is_target
          ? absl::EqualsIgnoreCase(name, kUnknownTarget)
          : name.front() == ':' || ParseNumber(name) || ParseBitmapSize(name);
  if (!is_misread && TextLines(name).Peek() == name &&
      name.find('\0') == name.npos)
    return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "text cannot hold the name '", name, "'; write an indexed profile"));
}

void AppendFlags(const Profile& profile, std::string& out) {
  // It is the default, but a first name could look like another format.
  if (!profile.has(kIrLevel)) out += ":fe\n";
  uint64_t left = profile.flags;
  for (const auto [name, bits] : kTextFlags) {
    if (bits == 0 || (left & bits) != bits) continue;
    absl::StrAppend(&out, ":", name, "\n");
    left &= ~bits;
  }
}

void AppendCounters(const Profile& profile, const Record& record,
                    std::string& out) {
  absl::StrAppend(&out, profile.NameOf(record), "\n", kHashLabel, "\n",
                  record.hash, "\n# Num Counters:\n",
                  record.parts[kCounters].size, "\n# Counter Values:\n");
  for (const Count count : profile.CountersOf(record))
    absl::StrAppend(&out, count, "\n");
  if (record.parts[kBitmap].size == 0) return;
  absl::StrAppend(&out, "# Num Bitmap Bytes:\n$", record.parts[kBitmap].size,
                  "\n# Bitmap Byte Values:\n");
  for (const uint8_t byte : profile.BitmapOf(record))
    absl::StrAppend(&out, "0x", absl::Hex(byte), "\n");
}

// Text has no way to give a hash, so targets without a name become one.
absl::Status AppendSite(absl::Span<const Value> values, Part part,
                        const NameMap& names, std::string& out) {
  std::vector<Value> known;
  std::optional<Count> unknown;
  for (const Value& entry : values) {
    if (part == kSizes || names.contains(entry.value)) {
      known.push_back(entry);
    } else {
      unknown = SaturatingAdd(unknown.value_or(0), entry.count);
    }
  }
  if (unknown) {
    const Value all = {0, std::min(*unknown, kMaxCounter)};
    known.insert(std::ranges::lower_bound(known, all.count, std::greater(),
                                          &Value::count),
                 all);
  }
  absl::StrAppend(&out, known.size(), "\n");
  for (const auto [value, count] : known) {
    if (part == kSizes) {
      absl::StrAppend(&out, value);
    } else if (value == 0) {
      absl::StrAppend(&out, kUnknownTarget);
    } else {
      AFDO_RETURN_IF_ERROR(CheckName(names.at(value), true));
      absl::StrAppend(&out, names.at(value));
    }
    absl::StrAppend(&out, ":", count, "\n");
  }
  return absl::OkStatus();
}

absl::Status AppendSites(const Profile& profile, const Record& record,
                         const NameMap& names, std::string& out) {
  const auto has_sites = [&](Part part) {
    return record.parts[part].size != 0;
  };
  if (const size_t kinds = std::ranges::count_if(kValueParts, has_sites))
    absl::StrAppend(&out, "# Num Value Kinds:\n", kinds, "\n");
  for (const Part part : kValueParts) {
    if (!has_sites(part)) continue;
    absl::StrAppend(&out, "# ValueKind = IPVK_", kKindLabels[part - kCalls],
                    ":\n", part - kCalls, "\n# NumValueSites:\n",
                    record.parts[part].size, "\n");
    for (uint32_t site = 0; site < record.parts[part].size; ++site) {
      AFDO_RETURN_IF_ERROR(
          AppendSite(profile.ValuesAt(record, part, site), part, names, out));
    }
  }
  return absl::OkStatus();
}

// Records lie in another order than they are written in. As a call, GCC would
// drop this for having no effect.
[[gnu::always_inline]] inline void Prefetch(
    const Profile& profile, absl::Span<const Record* const> records) {
  for (const Record* record : records) __builtin_prefetch(record);
  for (const Record* record : records) {
    __builtin_prefetch(&profile.names.pool[record->name]);
    __builtin_prefetch(profile.CountersOf(*record).data());
  }
  for (const Record* record : records) {
    const absl::string_view name = profile.NameOf(*record);
    for (size_t i = 0; i < name.size(); i += 64) __builtin_prefetch(&name[i]);
  }
}

}  // namespace

absl::Status WriteText(const Profile& profile, ByteSink& sink, int jobs) {
  constexpr size_t kBatchSize = 512;
  if (profile.records.size() <= kBatchSize) jobs = 1;
  NameMap names;
  std::vector<const Record*> sorted;
  ParallelFor(2, jobs, [&](size_t step, int) {
    if (step == 0) sorted = SortedRecords(profile, jobs);
    if (step == 1) names = NamesByHash(profile);
  });
  struct alignas(64) Buffer {
    std::string text;
  };
  std::vector<Buffer> buffers(jobs);
  const auto format = [&](size_t batch, int worker) {
    std::string& out = buffers[worker].text;
    out.clear();
    if (batch == 0) AppendFlags(profile, out);
    const auto records =
        absl::MakeConstSpan(sorted).subspan(batch * kBatchSize, kBatchSize);
    Prefetch(profile, records);
    for (const Record* record : records) {
      AFDO_RETURN_IF_ERROR(CheckName(profile.NameOf(*record), false));
      AppendCounters(profile, *record, out);
      AFDO_RETURN_IF_ERROR(AppendSites(profile, *record, names, out));
      out += '\n';
    }
    return absl::OkStatus();
  };
  return ParallelPipeline(
      sorted.size() / kBatchSize + 1, jobs, format,
      [&](size_t, int worker) { return sink.Write(buffers[worker].text); });
}

}  // namespace afdo::instr
