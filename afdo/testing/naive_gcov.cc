#include "afdo/testing/naive_gcov.h"

#include <algorithm>
#include <map>
#include <random>
#include <vector>

namespace afdo {
namespace {

class Encoder {
 public:
  explicit Encoder(const GcovStyle& style)
      : style_(style), random_(style.shuffle) {}

  std::string Encode(const NaiveProfile& profile) {
    const bool version3 = style_.format == Format::kGcov3;
    Words({0x67636461, GcovVersionOf(style_.format), 0});
    if (version3 && style_.summary) {
      Words({0xa8000000});
      bytes_.append(6 * 8, '\0');
    }
    for (const auto& [symbol, body] : profile.functions)
      CollectNames(symbol, body);
    PutNames(version3);
    Words({0xac000000, 0, profile.functions.size()});
    for (const auto* function : InSomeOrder(profile.functions)) {
      Number(function->second.head_count);
      if (version3 && style_.summary && style_.timestamps)
        Number(function->second.timestamp);
      PutBody(function->first, function->second);
    }
    if (style_.with_trailer) {
      Words({0xae000000, 0, 0, 0xaf000000, 384});
      bytes_.append(384 * 4, '\0');
    }
    return bytes_;
  }

 private:
  void Words(std::initializer_list<uint64_t> words) {
    for (const uint64_t word : words) {
      for (int i = 0; i < 4; ++i) {
        bytes_ += static_cast<char>(
            word >> 8 * (style_.order == std::endian::little ? i : 3 - i));
      }
    }
  }
  void Number(uint64_t number) { Words({number, number >> 32}); }
  void String(std::string text) {
    const size_t unit = style_.format <= Format::kGcov1 ? 4 : 1;
    text.append(unit - text.size() % unit, '\0');
    Words({text.size() / unit});
    bytes_ += text;
  }
  static uint64_t Pack(Location at) {
    return LineOf(at) << 16 | DiscriminatorOf(at);
  }

  template <typename Map>
  std::vector<const typename Map::value_type*> InSomeOrder(const Map& map) {
    std::vector<const typename Map::value_type*> entries;
    entries.reserve(map.size());
    for (const auto& entry : map) entries.push_back(&entry);
    if (style_.shuffle != 0) std::ranges::shuffle(entries, random_);
    return entries;
  }

  void CollectNames(const NaiveSymbol& symbol, const NaiveBody& body) {
    names_[symbol];
    for (const auto& [at, position] : body.positions) {
      for (const auto& [callee, calls] : position.targets) names_[callee];
    }
    for (const auto& [site, callee] : body.inlined)
      CollectNames(site.second, callee);
  }

  void PutNames(bool with_files) {
    Words({0xaa000000, 0});
    std::map<std::string, uint64_t> files;
    if (with_files) {
      for (const auto& [symbol, index] : names_) files[symbol.second];
      files.erase("");
      Words({files.size()});
      for (uint64_t next = 0; auto& [path, index] : files) {
        index = next++;
        String(path);
      }
      files[""] = 0xffffffff;
    }
    const auto put = [&](const NaiveSymbol& symbol) {
      String(symbol.first);
      if (with_files) Words({files[symbol.second]});
    };
    Words({names_.size() + 1});
    put({});
    for (uint64_t next = 1; const auto* name : InSomeOrder(names_)) {
      names_[name->first] = next++;
      put(name->first);
    }
  }

  void PutBody(const NaiveSymbol& symbol, const NaiveBody& body) {
    Words({names_[symbol], body.positions.size(), body.inlined.size()});
    for (const auto* position : InSomeOrder(body.positions)) {
      Words({Pack(position->first), position->second.targets.size()});
      Number(position->second.count);
      for (const auto* target : InSomeOrder(position->second.targets)) {
        Words({7});
        Number(names_[target->first]);
        Number(target->second);
      }
    }
    for (const auto* callee : InSomeOrder(body.inlined)) {
      Words({Pack(callee->first.first)});
      PutBody(callee->first.second, callee->second);
    }
  }

  GcovStyle style_;
  std::mt19937_64 random_;
  std::map<NaiveSymbol, uint64_t> names_;
  std::string bytes_;
};

}  // namespace

std::string EncodeGcov(const NaiveProfile& profile, const GcovStyle& style) {
  return Encoder(style).Encode(profile);
}

std::string Gcov(absl::string_view outline, Format format) {
  return EncodeGcov(Outline(outline), {format});
}

}  // namespace afdo
