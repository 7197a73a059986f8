#include "afdo/testing/naive_profile.h"

#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/merge/merge_files.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

NaiveSymbol ParseSymbol(absl::string_view text) {
  return absl::StrSplit(text, absl::MaxSplits('@', 1));
}

std::string Spell(const NaiveSymbol& symbol) {
  return symbol.second.empty() ? symbol.first
                               : absl::StrCat(symbol.first, "@", symbol.second);
}

std::string Spell(Location at) {
  return absl::StrCat(
      LineOf(at),
      DiscriminatorOf(at) != 0 ? absl::StrCat(".", DiscriminatorOf(at)) : "",
      ": ");
}

void ParseFields(absl::Span<const std::string> fields, NaiveBody& body) {
  const std::map<std::string, uint64_t*> known = {{"head", &body.head_count},
                                                  {"time", &body.timestamp},
                                                  {"total", &body.total}};
  for (const std::string& field : fields) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(field, '=');
    *known.at(parts.first) = std::stoull(parts.second);
  }
}

void Print(std::ostream& stream, const NaiveSymbol& symbol,
           const NaiveBody& body, const std::string& indent) {
  stream << Spell(symbol);
  if (body.head_count != 0) stream << " head=" << body.head_count;
  if (body.timestamp != 0) stream << " time=" << body.timestamp;
  if (body.total != 0) stream << " total=" << body.total;
  for (const auto& [at, position] : body.positions) {
    stream << "\n" << indent << Spell(at) << position.count;
    for (const auto& [callee, calls] : position.targets)
      stream << " " << Spell(callee) << ":" << calls;
  }
  for (const auto& [site, callee] : body.inlined) {
    Print(stream << "\n"
                 << indent << Spell(site.first),
          site.second, callee, indent + "  ");
  }
}

struct Adder {
  NaiveSymbol Map(const NaiveSymbol& symbol) const {
    return {symbol.first, keep_files ? symbol.second : ""};
  }
  void Add(Count count, Count& sum) const {
    sum = std::min<WideCount>(WideCount{count} * weight + sum, limit);
  }
  void Add(const NaiveBody& from, NaiveBody& into) const {
    Add(from.head_count, into.head_count);
    Add(from.total, into.total);
    if (keep_files && from.timestamp != 0 &&
        (into.timestamp == 0 || from.timestamp < into.timestamp)) {
      into.timestamp = from.timestamp;
    }
    for (const auto& [at, position] : from.positions) {
      Add(position.count, into.positions[at].count);
      for (const auto& [callee, calls] : position.targets)
        Add(calls, into.positions[at].targets[Map(callee)]);
    }
    for (const auto& [site, callee] : from.inlined)
      Add(callee, into.inlined[{site.first, Map(site.second)}]);
  }
  void Add(const NaiveProfile& from, NaiveProfile& into) const {
    for (const auto& [symbol, body] : from.functions)
      Add(body, into.functions[Map(symbol)]);
  }

  Count weight;
  Count limit;
  bool keep_files;
};

struct Generator {
  uint64_t Below(uint64_t limit) { return random() % limit; }
  Count AnyCount() {
    return Below(4) == 0 ? 0
                         : random() >> (Below(50) == 0 ? 1 : 40 + Below(24));
  }
  Location AnyLocation() {
    return MakeLocation(Below(20) == 0 ? 0xffff : Below(4),
                        Below(2) * Below(3));
  }
  NaiveSymbol AnySymbol() {
    constexpr std::array kNames = {"f",         "ff",       "fff", "main",
                                   "_ZN1a1bEv", "\xc3\xa9", "g",   "h"};
    constexpr std::array kFiles = {"", "a.c", "dir/b.c"};
    return {kNames[Below(kNames.size())],
            with_files ? kFiles[Below(kFiles.size())] : ""};
  }
  NaiveBody AnyBody(int depth) {
    NaiveBody body;
    for (uint64_t n = Below(5); n > 0; --n) {
      NaivePosition& position = body.positions[AnyLocation()];
      position.count = AnyCount();
      while (Below(4) == 0) position.targets[AnySymbol()] = AnyCount();
    }
    for (uint64_t n = Below(depth + 1); n > 0; --n) {
      body.inlined[{AnyLocation(), AnySymbol()}] = AnyBody(depth - 1);
    }
    return body;
  }

  std::mt19937_64& random;
  bool with_files;
};

SymbolId Intern(const NaiveSymbol& symbol, SymbolTable& symbols) {
  return symbols.Intern(symbol.first, symbols.InternFile(symbol.second));
}

void Flatten(Record header, const NaiveBody& body, SymbolTable& symbols,
             RawVector<Record>& records) {
  const uint32_t index = records.size();
  header.count = body.total;
  records.push_back(header);
  for (const auto& [at, position] : body.positions) {
    const uint32_t parent = records.size();
    records.push_back(Record::Position(index, at, position.count));
    for (const auto& [callee, calls] : position.targets) {
      records.push_back(Record::Target(parent, Intern(callee, symbols), calls));
    }
  }
  for (const auto& [site, callee] : body.inlined) {
    Flatten(Record::Body(index, site.first, Intern(site.second, symbols)),
            callee, symbols, records);
  }
}

template <typename Map>
typename Map::mapped_type& InsertNew(Map& map,
                                     const typename Map::key_type& key) {
  EXPECT_FALSE(map.contains(key)) << "the profile holds a duplicate";
  return map[key];
}

}  // namespace

NaiveProfile Outline(absl::string_view text) {
  NaiveProfile profile;
  std::vector<std::pair<size_t, NaiveBody*>> open;  // With their indents.
  for (const absl::string_view line :
       absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    const size_t indent = line.find_first_not_of(' ');
    const std::vector<std::string> words =
        absl::StrSplit(line, ' ', absl::SkipEmpty());
    while (!open.empty() && open.back().first >= indent) open.pop_back();
    if (open.empty()) {
      open.emplace_back(indent, &profile.functions[ParseSymbol(words[0])]);
      ParseFields(absl::MakeSpan(words).subspan(1), *open.back().second);
      continue;
    }
    const std::pair<std::string, std::string> place =
        absl::StrSplit(words[0], '.');
    const Location at =
        MakeLocation(std::stoul(place.first), std::stoul("0" + place.second));
    NaiveBody& body = *open.back().second;
    if (!absl::ascii_isdigit(words[1][0])) {
      open.emplace_back(indent, &body.inlined[{at, ParseSymbol(words[1])}]);
      ParseFields(absl::MakeSpan(words).subspan(2), *open.back().second);
      continue;
    }
    body.positions[at].count = std::stoull(words[1]);
    for (const std::string& word : absl::MakeSpan(words).subspan(2)) {
      const size_t colon = word.rfind(':');
      body.positions[at].targets[ParseSymbol(word.substr(0, colon))] =
          std::stoull(word.substr(colon + 1));
    }
  }
  return profile;
}

std::ostream& operator<<(std::ostream& stream, const NaiveProfile& profile) {
  for (const auto& [symbol, body] : profile.functions)
    Print(stream << "\n", symbol, body, "  ");
  return stream << "\n";
}

void NaiveAdd(const NaiveProfile& from, NaiveProfile& into, Count weight,
              Count limit) {
  Adder{weight, limit, true}.Add(from, into);
}

NaiveProfile NaiveMerge(const std::vector<NaiveProfile>& profiles) {
  NaiveProfile sum;
  for (const NaiveProfile& profile : profiles) NaiveAdd(profile, sum);
  return sum;
}

NaiveProfile WithoutFiles(const NaiveProfile& profile) {
  NaiveProfile result;
  Adder{1, kMaxGccCount, false}.Add(profile, result);
  return result;
}

NaiveProfile RandomProfile(std::mt19937_64& random, bool with_files) {
  Generator generator{random, with_files};
  NaiveProfile profile;
  for (uint64_t n = 1 + generator.Below(8); n > 0; --n) {
    NaiveBody& body = profile.functions[generator.AnySymbol()] =
        generator.AnyBody(4);
    body.head_count = generator.AnyCount();
    body.timestamp = with_files ? generator.AnyCount() : 0;
  }
  return profile;
}

Profile ToProfile(const NaiveProfile& naive) {
  Profile profile;
  for (const auto& [symbol, body] : naive.functions) {
    Function& function = profile.functions.emplace_back(
        Function{body.head_count, body.timestamp});
    Flatten(Record::Body(0, 0, Intern(symbol, profile.symbols)), body,
            profile.symbols, function.records);
  }
  return profile;
}

NaiveProfile ToNaive(const Profile& profile) {
  const SymbolTable& symbols = profile.symbols;
  NaiveProfile naive;
  for (const Function& function : profile.functions) {
    std::vector<NaiveBody*> bodies(function.records.size());
    std::vector<NaivePosition*> positions(function.records.size());
    for (size_t i = 0; i < function.records.size(); ++i) {
      const Record& record = function.records[i];
      if (record.is_position()) {
        positions[i] =
            &InsertNew(bodies[record.parent]->positions, record.location);
        positions[i]->count = record.count;
        continue;
      }
      const NaiveSymbol symbol(symbols.name(record.symbol()),
                               symbols.path(symbols.file(record.symbol())));
      if (record.is_target()) {
        InsertNew(positions[record.parent]->targets, symbol) = record.count;
        continue;
      }
      bodies[i] = i == 0 ? &InsertNew(naive.functions, symbol)
                         : &InsertNew(bodies[record.parent]->inlined,
                                      {record.location, symbol});
      bodies[i]->total = record.count;
    }
    bodies[0]->head_count = function.head_count;
    bodies[0]->timestamp = function.timestamp;
  }
  return naive;
}

NaiveProfile Load(const std::string& path) {
  return ToNaive(Unwrap(ReadProfile(path)).profile);
}

}  // namespace afdo
