#include "tools/bench/synthetic.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <random>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/io/output_file.h"

namespace afdo::bench {
namespace {

struct Shape {
  const char* name;
  int inputs = 2;
  uint32_t functions = 6000;  // In the program.
  double seen = 0.9;          // The share of them that one run samples.
  double seen_later = seen;   // The same, after the first run.
  uint32_t clone_every = 0;   // One name in this many has a suffix.
  uint32_t name_padding = 120;
  bool disjoint = false;  // Each run is of another program.
  bool all_inlined = false;
};

constexpr std::array<Shape, 10> kShapes = {{
    {.name = "tiny", .functions = 1, .seen = 1},
    {.name = "two-large"},
    {.name = "two-tenfold", .functions = 60'000},
    {.name = "many-small", .inputs = 300, .functions = 1200, .seen = 0.3},
    {.name = "many-tenfold", .inputs = 3000, .functions = 1200, .seen = 0.3},
    {.name = "running-total", .functions = 30'000, .seen_later = 0.02},
    {.name = "clones", .clone_every = 2},
    {.name = "disjoint", .inputs = 20, .functions = 1200, .disjoint = true},
    {.name = "giant-function", .all_inlined = true},
    {.name = "long-names", .functions = 2000, .name_padding = 10'000},
}};

// One run of an imaginary program. A function's tree is the same in each run,
// apart from a few lines that the run did not sample.
class Run {
 public:
  Run(const Shape& shape, int number)
      : shape_(shape), number_(number), run_(number + 1) {}

  Profile Sample() && {
    std::bernoulli_distribution seen(number_ == 0 ? shape_.seen
                                                  : shape_.seen_later);
    for (uint32_t i = 0; i < shape_.functions; ++i) {
      if (!seen(run_)) continue;
      code_.seed(i + 1);
      heat_ = (1 + run_() % 8) << code_() % 16;
      if (!shape_.all_inlined || profile_.functions.empty())
        profile_.functions.push_back({.head_count = heat_});
      Function& function = profile_.functions.back();
      if (function.records.empty() && shape_.all_inlined)
        function.records.push_back(Record::Body(0, 0, Symbol(0)));
      const Location at = MakeLocation(shape_.all_inlined ? i : 0, 0);
      AddBody(function, Record::Body(0, at, Symbol(i)), 1 + code_() % 12);
    }
    return std::move(profile_);
  }

 private:
  SymbolId Symbol(uint32_t number) {
    const auto [known, is_new] = symbols_.try_emplace(number);
    if (!is_new) return known->second;
    const bool clone =
        shape_.clone_every != 0 && number % shape_.clone_every == 1;
    const uint32_t base = number - clone;
    return known->second = profile_.symbols.Intern(absl::StrFormat(
               "_ZN8project%d6module%dI%sE6method%dEv%s",
               shape_.disjoint ? number_ : 0, base % 97,
               std::string(base * 7919 % shape_.name_padding, 'T'), base,
               clone ? ".part.0" : ""));
  }

  void AddBody(Function& function, const Record& header, uint32_t width) {
    const uint32_t body = function.records.size();
    function.records.push_back(header);
    for (uint32_t line = 0, lines = 1 + code_() % (2 * width); line < lines;
         ++line) {
      const Count count = code_() % 3 == 0 ? 0 : heat_ * (1 + code_() % 20);
      const uint32_t callee = code_() % (20 * shape_.functions);
      if (run_() % 20 == 0) continue;
      function.records.push_back(
          Record::Position(body, MakeLocation(line, 0), count));
      if (callee < 2 * shape_.functions) {
        function.records.push_back(
            Record::Target(function.records.size() - 1, Symbol(callee), count));
      }
    }
    for (uint32_t line = 0, calls = code_() % (width + 1);
         width > 1 && line < calls; ++line) {
      AddBody(function,
              Record::Body(body, MakeLocation(line, 1),
                           Symbol(code_() % (2 * shape_.functions))),
              1 + code_() % (width - 1));
    }
  }

  const Shape& shape_;
  int number_;
  absl::flat_hash_map<uint32_t, SymbolId> symbols_;
  std::mt19937_64 run_;
  std::mt19937_64 code_;
  Count heat_ = 0;
  Profile profile_;
};

absl::Status WriteShape(const Shape& shape, const std::string& directory) {
  std::filesystem::create_directories(directory);
  for (int i = 0; i < shape.inputs; ++i) {
    Profile profile = Run(shape, i).Sample();
    AFDO_ASSIGN_OR_RETURN(
        const std::unique_ptr<OutputFile> file,
        OutputFile::Create(absl::StrFormat("%s/%04d.gcov", directory, i)));
    AFDO_RETURN_IF_ERROR(
        WriteProfile(profile, {.format = Format::kGcov1}, *file).status());
    AFDO_RETURN_IF_ERROR(file->Commit());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> WriteSyntheticWorkloads(
    const std::string& directory) {
  std::vector<std::string> workloads;
  for (const Shape& shape : kShapes) {
    workloads.push_back(absl::StrCat(directory, "/", shape.name));
    const pid_t child = fork();  // Keeps this process small.
    if (child == 0) _exit(WriteShape(shape, workloads.back()).ok() ? 0 : 1);
    if (int status = -1;
        child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
      return absl::InternalError("cannot write " + workloads.back());
    }
  }
  return workloads;
}

}  // namespace afdo::bench
