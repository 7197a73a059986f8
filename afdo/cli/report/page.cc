#include "afdo/cli/report/page.h"

#include <array>
#include <numeric>
#include <queue>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "afdo/analysis/inline_graph.h"
#include "afdo/base/json_writer.h"
#include "afdo/base/printable.h"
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

std::string Shown(absl::string_view text) {
  return Shorten(Printable(text), kLongestName);
}

void AddFacts(const std::vector<Fact>& facts, JsonWriter& json) {
  json.Key("facts").List(facts, [&](const Fact& fact) {
    json.Tuple(fact.label, Shown(fact.value));
  });
}

// The share that the n hottest functions hold, for n in steps of 5%.
void AddCoverageCurve(const Overview& overview, JsonWriter& json) {
  std::vector<WideCount> sums;
  for (const Heat& heat : overview.heat) {
    if (heat.samples != 0) sums.push_back(heat.samples);
  }
  std::ranges::sort(sums, std::greater());
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  json.Key("curve").Open('[');
  for (size_t n = 1; n <= sums.size(); ++n) {
    json.Tuple(n, Share(sums[n - 1], overview.samples));
    if (n < sums.size()) n = std::min(n + n / 20, sums.size() - 1);
  }
  json.Close(']');
}

// Makes the data that page.js describes.
class PageData {
 public:
  PageData(const Page& page, const Names& names) : page_(page), names_(names) {}

  // It cannot end the script element that it is in.
  std::string Build() && {
    json_.Open('{').Fields("title", Shown(page_.title), "unit",
                           FactsOf(page_.profiles[0].loaded.kind).unit);
    AddFacts(page_.facts, json_);
    json_.Key("inputs").List(
        absl::MakeSpan(page_.inputs).subspan(0, kMostInputs),
        [&](const InputFit& fit) {
          json_.Tuple(Shown(fit.path), fit.share, fit.overlap.by_function,
                      fit.overlap.by_position);
        });
    json_.Fields("inputCount", page_.inputs.size(), "levels", kMostLevels);
    json_.Key("profiles").List(page_.profiles, [&](const PageProfile& one) {
      json_.Open('{').Fields("path", Shown(one.loaded.path), "samples",
                             static_cast<double>(one.overview.samples));
      AddFacts(FactsOf(one.loaded, one.overview), json_);
      AddCoverageCurve(one.overview, json_);
      json_.Close('}');
    });
    AddGraph();
    AddTable();
    json_.Key("names")
        .List(labels_, [&](const std::string& label) { json_.Raw(label); })
        .Close('}');
    return Escaped(text_);
  }

 private:
  static std::string Escaped(absl::string_view json) {
    return absl::StrReplaceAll(json, {{"<", "\\u003c"}});
  }

  size_t NameIndex(SymbolId id) {
    const auto [found, is_new] = indices_.try_emplace(id, labels_.size());
    if (is_new) {
      JsonWriter(labels_.emplace_back()).Value(Shown(names_.Label(id)));
      bytes_ += Escaped(labels_.back()).size() + 1;
    }
    return found->second;
  }

  // Counts toward the budget.
  std::string Item(const auto&... values) {
    std::string item;
    JsonWriter(item).Tuple(values...);
    bytes_ += item.size() + 1;
    return item;
  }

  double Weight(const GraphNode& node) const {
    return Share(node.samples[0], page_.profiles.front().overview.samples) +
           Share(node.samples[1], page_.profiles.back().overview.samples);
  }

  // Takes the widest node whose parent is in, until the budget is spent.
  void AddGraph() {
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
    std::vector<std::string> taken;
    waiting.push({0, 0, 0});
    while (!waiting.empty() && taken.size() < kMostNodes &&
           bytes_ < kGraphBytes) {
      const Candidate next = waiting.top();
      waiting.pop();
      const GraphNode& node = nodes[next.node];
      for (const uint32_t child : children[next.node])
        waiting.push(
            {Weight(nodes[child]), child, static_cast<uint32_t>(taken.size())});
      taken.push_back(
          Item(next.parent, next.node == 0 ? 0 : NameIndex(node.symbol),
               Saturate(node.samples[0]), Saturate(node.samples[1])));
    }
    json_.Fields("leftOut", nodes.size() - taken.size()).Key("nodes").Open('[');
    for (const std::string& item : taken) json_.Raw(item);
    std::vector<std::array<WideCount, 3>> groups(taken.size());
    for (; !waiting.empty(); waiting.pop()) {
      std::array<WideCount, 3>& group = groups[waiting.top().parent];
      ++group[0];
      group[1] += nodes[waiting.top().node].samples[0];
      group[2] += nodes[waiting.top().node].samples[1];
    }
    for (size_t parent = 0; parent < groups.size(); ++parent) {
      const auto [count, first, second] = groups[parent];
      if (count != 0)
        json_.Tuple(parent, -static_cast<int64_t>(count), Saturate(first),
                    Saturate(second));
    }
    json_.Close(']');
  }

  void AddTable() {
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
    json_.Fields("rowCount", ids.size()).Key("rows").Open('[');
    KeepLargest(ids, kMostRows, names_.symbols(), score);
    bytes_ = 0;
    for (size_t i = 0; i < ids.size() && bytes_ < kTableBytes; ++i) {
      const Heat& a = first.heat[ids[i]];
      const Heat& b = last.heat[ids[i]];
      json_.Raw(Item(NameIndex(ids[i]), Saturate(a.samples), Saturate(a.own),
                     Saturate(b.samples), Saturate(b.own), b.inlined_copies));
    }
    json_.Close(']');
  }

  const Page& page_;
  const Names& names_;
  std::string text_;
  JsonWriter json_{text_};
  std::vector<std::string> labels_;  // As JSON.
  absl::flat_hash_map<SymbolId, size_t> indices_;
  size_t bytes_ = 0;
};

}  // namespace

absl::Status WritePage(const Page& page, const Names& names,
                       const std::string& path) {
  // What is put in is not searched again, so a name may look like a mark.
  const std::string html =
      absl::StrReplaceAll(absl::StripLeadingAsciiWhitespace(kPageMarkup),
                          {{"@STYLE@", kPageStyle},
                           {"@LICENCE@", kChartLicence},
                           {"@LIBRARY@", kChartLibrary},
                           {"@SCRIPT@", kPageScript},
                           {"@DATA@", PageData(page, names).Build()}});
  return Export(path, [&](ByteSink& file) { return file.Write(html); });
}

}  // namespace afdo
