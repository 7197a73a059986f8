#include "tools/bench/synthetic.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/profile_io.h"
#include "afdo/io/output_file.h"

namespace afdo::bench {
namespace {

struct Shape {
  const char* name;
  int inputs;
  uint32_t functions;    // In the program.
  double seen;           // The share of them that one run samples.
  uint32_t clone_every;  // One name in this many has a suffix; 0 for none.
};

constexpr std::array<Shape, 4> kShapes = {{
    {"tiny", 2, 1, 1, 0},
    {"two-large", 2, 6000, 0.9, 0},
    {"two-with-clones", 2, 6000, 0.9, 2},
    {"many-small", 300, 1200, 0.3, 0},
}};

// One run of an imaginary program. A function's tree is the same in each run,
// apart from a few lines that the run did not sample.
class Run {
 public:
  Run(const Shape& shape, int number) : shape_(shape), run_(number + 1) {}

  Profile Sample() && {
    for (uint32_t i = 0; i < shape_.functions; ++i) {
      if (!std::bernoulli_distribution(shape_.seen)(run_)) continue;
      code_.seed(i + 1);
      heat_ = (1 + run_() % 8) << code_() % 16;
      Function& function =
          profile_.functions.emplace_back(Function{.head_count = heat_});
      AddBody(function, Record::Body(0, 0, Symbol(i)), 1 + code_() % 12);
    }
    return std::move(profile_);
  }

 private:
  SymbolId Symbol(uint32_t number) {
    const bool clone =
        shape_.clone_every != 0 && number % shape_.clone_every == 1;
    const uint32_t base = number - clone;
    return profile_.symbols.Intern(absl::StrFormat(
        "_ZN7project6module%dI%sE6method%dEv%s", base % 97,
        std::string(base % 120, 'T'), base, clone ? ".part.0" : ""));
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
