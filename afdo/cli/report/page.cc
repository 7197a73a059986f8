#include "afdo/cli/report/page.h"

#include <array>
#include <numeric>
#include <queue>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "afdo/analysis/inline_graph.h"
#include "afdo/base/printable.h"
#include "afdo/cli/report/export.h"
#include "afdo/cli/report/json.h"
#include "afdo/cli/report/page_parts.h"

namespace afdo {
namespace {

// Together these keep the page under 5 MB and quick to open.
constexpr size_t kMostNodes = 15'000;
constexpr size_t kGraphBytes = 2'000'000;
constexpr size_t kMostRows = 5'000;
constexpr size_t kTableBytes = 1'400'000;
constexpr size_t kMostInputs = 200;
constexpr size_t kLongestName = 400;
constexpr uint32_t kMostLevels = 40;

// JSON that cannot end the script element that it is in.
std::string Embedded(const Json& json) {
  return absl::StrReplaceAll(Dump(json), {{"<", "\\u003c"}});
}

std::string Shown(absl::string_view text) {
  return Shorten(Printable(text), kLongestName);
}

Json FactsJson(const std::vector<Fact>& facts) {
  Json list = Json::array();
  for (const Fact& fact : facts)
    list.push_back({fact.label, Shown(fact.value)});
  return list;
}

// The share that the n hottest functions hold, for n in steps of 5%.
Json CoverageCurve(const Overview& overview) {
  std::vector<WideCount> sums;
  for (const Heat& heat : overview.heat) {
    if (heat.samples != 0) sums.push_back(heat.samples);
  }
  std::ranges::sort(sums, std::greater());
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  Json points = Json::array();
  for (size_t n = 1; n <= sums.size(); ++n) {
    points.push_back({n, Share(sums[n - 1], overview.samples)});
    if (n < sums.size()) n = std::min(n + n / 20, sums.size() - 1);
  }
  return points;
}

// Makes the data that page.js describes.
class PageData {
 public:
  PageData(const Page& page, const Names& names) : page_(page), names_(names) {}

  Json Build() && {
    Json data = {{"title", Shown(page_.title)},
                 {"unit", UnitOf(page_.profiles[0].loaded)},
                 {"facts", FactsJson(page_.facts)},
                 {"inputs", Json::array()},
                 {"inputCount", page_.inputs.size()},
                 {"levels", kMostLevels}};
    for (const auto& [loaded, overview] : page_.profiles) {
      data["profiles"].push_back(
          {{"path", Shown(loaded.path)},
           {"samples", static_cast<double>(overview.samples)},
           {"facts", FactsJson(FactsOf(loaded, overview))},
           {"curve", CoverageCurve(overview)}});
    }
    for (const InputFit& fit :
         absl::MakeSpan(page_.inputs).subspan(0, kMostInputs)) {
      data["inputs"].push_back({Shown(fit.path), fit.share,
                                fit.overlap.by_function,
                                fit.overlap.by_position});
    }
    AddGraph(data);
    AddTable(data);
    data["names"] = std::move(labels_);
    return data;
  }

 private:
  size_t NameIndex(SymbolId id) {
    const auto [found, is_new] = indices_.try_emplace(id, labels_.size());
    if (is_new) Append(labels_, Shown(names_.Label(id)));
    return found->second;
  }

  void Append(Json& list, Json item) {
    bytes_ += Embedded(item).size() + 1;
    list.push_back(std::move(item));
  }

  double Weight(const GraphNode& node) const {
    return Share(node.samples[0], page_.profiles.front().overview.samples) +
           Share(node.samples[1], page_.profiles.back().overview.samples);
  }

  // Takes the widest node whose parent is in, until the budget is spent.
  void AddGraph(Json& data) {
    std::vector<const Profile*> profiles;
    profiles.reserve(page_.profiles.size());
    for (const PageProfile& one : page_.profiles)
      profiles.push_back(&one.loaded.profile);
    const std::vector<GraphNode> nodes =
        BuildInlineGraph(profiles, kMostLevels);
    std::vector<std::vector<uint32_t>> children(nodes.size());
    for (uint32_t i = 1; i < nodes.size(); ++i)
      children[nodes[i].parent].push_back(i);

    struct Candidate {
      double weight;
      uint32_t node;
      uint32_t parent;  // Among those taken.
    };
    const auto later = [&](const Candidate& a, const Candidate& b) {
      if (a.weight != b.weight) return a.weight < b.weight;
      if (a.parent != b.parent) return a.parent > b.parent;
      return names_.symbols().Less(nodes[b.node].symbol, nodes[a.node].symbol);
    };
    std::priority_queue<Candidate, std::vector<Candidate>, decltype(later)>
        waiting(later);
    Json taken = Json::array();
    waiting.push({0, 0, 0});
    while (!waiting.empty() && taken.size() < kMostNodes &&
           bytes_ < kGraphBytes) {
      const Candidate next = waiting.top();
      waiting.pop();
      const GraphNode& node = nodes[next.node];
      for (const uint32_t child : children[next.node])
        waiting.push(
            {Weight(nodes[child]), child, static_cast<uint32_t>(taken.size())});
      Append(taken, {next.parent, next.node == 0 ? 0 : NameIndex(node.symbol),
                     Saturate(node.samples[0]), Saturate(node.samples[1])});
    }
    data["leftOut"] = nodes.size() - taken.size();
    std::vector<std::array<WideCount, 3>> groups(taken.size());
    for (; !waiting.empty(); waiting.pop()) {
      std::array<WideCount, 3>& group = groups[waiting.top().parent];
      ++group[0];
      group[1] += nodes[waiting.top().node].samples[0];
      group[2] += nodes[waiting.top().node].samples[1];
    }
    for (size_t parent = 0; parent < groups.size(); ++parent) {
      const auto [count, first, second] = groups[parent];
      if (count == 0) continue;
      taken.push_back({parent, -static_cast<int64_t>(count), Saturate(first),
                       Saturate(second)});
    }
    data["nodes"] = std::move(taken);
  }

  void AddTable(Json& data) {
    const Overview& first = page_.profiles.front().overview;
    const Overview& last = page_.profiles.back().overview;
    const auto score = [&](SymbolId id) {
      return std::max(
          Share(std::max(first.heat[id].samples, first.heat[id].own),
                first.samples),
          Share(std::max(last.heat[id].samples, last.heat[id].own),
                last.samples));
    };
    std::vector<SymbolId> ids;
    for (SymbolId id = 0; id < first.heat.size(); ++id) {
      if (score(id) > 0) ids.push_back(id);
    }
    data["rowCount"] = ids.size();
    KeepLargest(ids, kMostRows, names_.symbols(), score);
    Json rows = Json::array();
    bytes_ = 0;
    for (size_t i = 0; i < ids.size() && bytes_ < kTableBytes; ++i) {
      const Heat& a = first.heat[ids[i]];
      const Heat& b = last.heat[ids[i]];
      Append(rows, {NameIndex(ids[i]), Saturate(a.samples), Saturate(a.own),
                    Saturate(b.samples), Saturate(b.own), b.inlined_copies});
    }
    data["rows"] = std::move(rows);
  }

  const Page& page_;
  const Names& names_;
  Json labels_ = Json::array();
  absl::flat_hash_map<SymbolId, size_t> indices_;
  size_t bytes_ = 0;
};

}  // namespace

absl::Status WritePage(const Page& page, const Names& names,
                       const std::string& path) {
  // What is put in is not searched again, so a name may look like a mark.
  const std::string html = absl::StrReplaceAll(
      absl::StripLeadingAsciiWhitespace(kPageMarkup),
      {{"@STYLE@", kPageStyle},
       {"@LICENCE@", kChartLicence},
       {"@LIBRARY@", kChartLibrary},
       {"@SCRIPT@", kPageScript},
       {"@DATA@", Embedded(PageData(page, names).Build())}});
  return Export(path, [&](ByteSink& file) { return file.Write(html); });
}

}  // namespace afdo
