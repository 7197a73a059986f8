#include "afdo/testing/naive_instr.h"

#include <algorithm>
#include <deque>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/formats/llvm/hashed_names.h"
#include "afdo/formats/llvm/varint.h"

namespace afdo {
namespace {

using Site = NaiveInstrRecord::Site;

uint64_t ToNumber(const std::string& text) {
  return std::stoull(text, nullptr, 0);
}

size_t KindsOf(const NaiveInstrRecord& record) {
  return std::ranges::count_if(
      record.sites, [](const auto& sites) { return !sites.empty(); });
}

std::string ToText(const NaiveInstrRecord& record) {
  std::string text = absl::StrCat(record.counters.size(), "\n");
  for (const uint64_t count : record.counters)
    absl::StrAppend(&text, count, "\n");
  if (!record.bitmap.empty())
    absl::StrAppend(&text, "$", record.bitmap.size(), "\n");
  for (const uint64_t byte : record.bitmap) absl::StrAppend(&text, byte, "\n");
  if (KindsOf(record) != 0) absl::StrAppend(&text, KindsOf(record), "\n");
  for (size_t kind = 0; kind < 3; ++kind) {
    if (record.sites[kind].empty()) continue;
    absl::StrAppend(&text, kind, "\n", record.sites[kind].size(), "\n");
    for (const Site& site : record.sites[kind]) {
      absl::StrAppend(&text, site.size(), "\n");
      for (const auto& [value, count] : site)
        absl::StrAppend(&text, value, ":", count, "\n");
    }
  }
  return text;
}

struct Bytes {
  void Put(uint64_t number, size_t size = 8) {
    for (size_t i = 0; i < size; ++i)
      text += static_cast<char>(number >> 8 * (big_endian ? size - 1 - i : i));
  }
  void Align(size_t size = 8) { text.append(-text.size() % size, '\0'); }

  bool big_endian;
  std::string text;
};

void PutValues(const NaiveInstrRecord& record,
               const std::map<std::string, uint64_t>& addresses, Bytes& out) {
  Bytes block = {out.big_endian};
  for (size_t kind = 0; kind < 2; ++kind) {
    if (record.sites[kind].empty()) continue;
    block.Put(kind, 4);
    block.Put(record.sites[kind].size(), 4);
    for (const Site& site : record.sites[kind]) block.Put(site.size(), 1);
    block.Align();
    for (const Site& site : record.sites[kind]) {
      for (const auto& [value, count] : site) {
        block.Put(kind == 1                   ? ToNumber(value)
                  : addresses.contains(value) ? addresses.at(value)
                                              : 0x123);
        block.Put(count);
      }
    }
  }
  if (block.text.empty()) return;
  out.Put(8 + block.text.size(), 4);
  out.Put(KindsOf(record), 4);
  out.text += block.text;
}

}  // namespace

void PrintTo(const NaiveInstrRecord& record, std::ostream* stream) {
  std::string text = ToText(record);
  std::ranges::replace(text, '\n', ' ');
  *stream << text;
}

NaiveInstr ParseInstrText(absl::string_view text) {
  std::deque<std::string> lines = absl::StrSplit(text, '\n', absl::SkipEmpty());
  std::erase_if(lines, [](const std::string& line) { return line[0] == '#'; });
  const auto take = [&] {
    std::string line = lines.at(0);
    lines.pop_front();
    return line;
  };
  const auto next_is = [&](char low, char high) {
    return !lines.empty() && lines[0][0] >= low && lines[0][0] <= high;
  };
  while (next_is(':', ':')) {
    if (take() != ":temporal_prof_traces") continue;
    for (uint64_t left = 1 + 2 * ToNumber(take()); left != 0; --left) take();
  }
  NaiveInstr profile;
  while (!lines.empty()) {
    const std::string name = take();
    NaiveInstrRecord& record = profile[{name, ToNumber(take())}];
    record.counters.resize(ToNumber(take()));
    for (uint64_t& count : record.counters) count = ToNumber(take());
    if (next_is('$', '$')) record.bitmap.resize(ToNumber(take().substr(1)));
    for (uint64_t& byte : record.bitmap) byte = ToNumber(take());
    for (uint64_t kinds = next_is('0', '9') ? ToNumber(take()) : 0; kinds != 0;
         --kinds) {
      std::vector<Site>& sites = record.sites.at(ToNumber(take()));
      sites.resize(ToNumber(take()));
      for (Site& site : sites) {
        for (uint64_t left = ToNumber(take()); left != 0; --left) {
          const std::string line = take();
          const size_t colon = line.rfind(':');
          site[line.substr(0, colon)] += ToNumber(line.substr(colon + 1));
        }
      }
    }
  }
  return profile;
}

std::string ToInstrText(const NaiveInstr& profile) {
  std::string text = ":ir\n";
  for (const auto& [key, record] : profile)
    absl::StrAppend(&text, key.first, "\n", key.second, "\n", ToText(record));
  return text;
}

std::string ToRawProfile(const NaiveInstr& profile, const RawTarget& target) {
  const auto [version, pointer, big_endian, base] = target;
  std::map<std::string, uint64_t> addresses;
  std::string names;
  for (const auto& [key, record] : profile) {
    addresses.emplace(key.first, base + 16 * addresses.size());
    absl::StrAppend(&names, names.empty() ? "" : "\1", key.first);
  }
  Bytes records = {big_endian};
  Bytes counters = {big_endian};
  Bytes bitmaps = {big_endian};
  Bytes values = {big_endian};
  // Version 7 has addresses, and the others distances, which may be negative.
  const uint64_t counter_delta = version == 7 ? base : -uint64_t{4096};
  const uint64_t bitmap_delta = 800;
  for (const auto& [key, record] : profile) {
    const uint64_t here = version == 7 ? 0 : records.text.size();
    records.Put(Md5OfName(key.first));
    records.Put(key.second);
    records.Put(counter_delta + counters.text.size() - here, pointer);
    if (version >= 11) records.Put(0, pointer);
    if (version >= 9)
      records.Put(bitmap_delta + bitmaps.text.size() - here, pointer);
    records.Put(addresses[key.first], pointer);
    records.Put(base + 7, pointer);
    records.Put(record.counters.size(), 4);
    for (int kind = 0; kind < (version >= 10 ? 3 : 2); ++kind)
      records.Put(record.sites[kind].size(), 2);
    records.Align(4);
    if (version >= 9) records.Put(record.bitmap.size(), 4);
    records.Align();
    for (const uint64_t count : record.counters) counters.Put(count);
    for (const uint64_t byte : record.bitmap) bitmaps.Put(byte, 1);
    PutValues(record, addresses, values);
  }
  std::string chunk;
  llvm::AppendVarints(chunk, {names.size(), 0});
  chunk += names;

  Bytes file = {big_endian};
  const auto put_since = [&](int since, std::initializer_list<uint64_t> words) {
    if (since > target.version) return;
    for (const uint64_t word : words) file.Put(word);
  };
  put_since(7, {pointer == 8 ? 0xff6c70726f667281 : 0xff6c70726f665281,
                uint64_t{1} << 56 | version, 16, profile.size(), 0,
                counters.text.size() / 8, 0});
  put_since(9, {bitmaps.text.size(), -bitmaps.text.size() % 8});
  put_since(11, {0, 0, 0});
  put_since(7, {chunk.size(), counter_delta});
  put_since(9, {bitmap_delta});
  put_since(7, {base});
  put_since(10, {0, 0});
  put_since(7, {version >= 10 ? 2U : 1U, 8});
  for (const std::string& part :
       {std::string("build id"), records.text, counters.text, bitmaps.text,
        chunk, values.text}) {
    file.text += part;
    file.Align();
  }
  return file.text;
}

NaiveInstr RandomInstrRun(uint32_t program, bool with_bitmaps,
                          std::mt19937& random) {
  std::minstd_rand layout(program + 1);
  NaiveInstr run;
  for (int i = 0; i < 12; ++i) {
    const uint64_t name = layout() % 20;
    const uint64_t hash = layout() % 3;
    NaiveInstrRecord& record = run[{absl::StrCat("f", name), hash}];
    record.counters.resize(1 + (name + hash) % 19);
    record.bitmap.resize(with_bitmaps ? name % 3 : 0);
    record.sites[0].resize(name % 4 == 0 ? 2 : 0);
    record.sites[1].resize(name % 5 == 0 ? 9 : 0);
  }
  for (auto& [key, record] : run) {
    if (random() % 3 == 0) continue;
    for (uint64_t& count : record.counters) count = random() % 3 * random();
    for (uint64_t& byte : record.bitmap) byte = random() % 256 & random();
    for (Site& site : record.sites[0]) {
      site[std::next(run.begin(), random() % run.size())->first.first] =
          1 + random() % 9;
      if (random() % 2 == 0) site[kExternalSymbol] = 1 + random() % 9;
    }
    for (Site& site : record.sites[1])
      site[absl::StrCat(random() % 5)] = 1 + random() % 9;
  }
  return run;
}

void AddInstr(const NaiveInstr& term, uint64_t weight, NaiveInstr& sum) {
  for (const auto& [key, record] : term) {
    NaiveInstrRecord& total = sum[key];
    total.counters.resize(record.counters.size());
    for (size_t i = 0; i < record.counters.size(); ++i)
      total.counters[i] += weight * record.counters[i];
    total.bitmap.resize(std::max(total.bitmap.size(), record.bitmap.size()));
    for (size_t i = 0; i < record.bitmap.size(); ++i)
      total.bitmap[i] |= record.bitmap[i];
    for (size_t kind = 0; kind < 3; ++kind) {
      total.sites[kind].resize(record.sites[kind].size());
      for (size_t i = 0; i < record.sites[kind].size(); ++i) {
        for (const auto& [value, count] : record.sites[kind][i])
          total.sites[kind][i][value] += weight * count;
      }
    }
  }
}

}  // namespace afdo
