#include "afdo/testing/sandbox.h"

#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/formats/source.h"

namespace afdo {
namespace {

namespace fs = std::filesystem;

std::string Slurp(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const RunResult& result) {
  return stream << "status " << result.status
                << "\nstdout: " << result.out.substr(0, 2000)
                << "\nstderr: " << result.err.substr(0, 4000);
}

absl::StatusOr<GcdaTree> LoadGcdaTree(const std::string& path) {
  SourceContext context;
  return Source::Of(path, context).LoadTree();
}

std::string Runfile(absl::string_view path) {
  return fs::absolute(std::string(path));
}

SandboxTest::SandboxTest() : root_(::testing::TempDir() + "/afdo.XXXXXX") {
  EXPECT_NE(mkdtemp(root_.data()), nullptr);
  fs::create_directory(Path(""));
}

SandboxTest::~SandboxTest() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string SandboxTest::Path(absl::string_view name) const {
  return absl::StrCat(root_, "/files/", name);
}

std::string SandboxTest::Write(absl::string_view name,
                               absl::string_view contents) const {
  fs::create_directories(fs::path(Path(name)).parent_path());
  // Truncating a file would make ext4 flush it.
  fs::remove(Path(name));
  std::ofstream(Path(name), std::ios::binary) << contents;
  return Path(name);
}

std::string SandboxTest::Read(absl::string_view name) const {
  return Slurp(Path(name));
}

bool SandboxTest::Exists(absl::string_view name) const {
  return fs::exists(Path(name));
}

std::vector<std::string> SandboxTest::List() const {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(Path(""))) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

RunResult SandboxTest::Run(absl::string_view script) const {
  Write("../script", absl::StrCat("export PATH='", Runfile("afdo/cli"),
                                  "':$PATH\n", script, "\n"));
  fs::remove(Path("../out"));
  fs::remove(Path("../err"));
  // NOLINTNEXTLINE(bugprone-command-processor): running a shell is the job.
  const int status = std::system(
      absl::StrCat("cd '", Path(""),
                   "' && bash ../script </dev/null >../out 2>../err")
          .c_str());
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
          Read("../out"), Read("../err")};
}

std::vector<Gcc> GccsUnderTest() {
  const char* listed = std::getenv("AFDO_TEST_GCCS");
  std::vector<Gcc> compilers;
  for (const absl::string_view driver :
       absl::StrSplit(listed != nullptr ? listed : "gcc", ':')) {
    Gcc gcc = {std::string(driver),
               absl::StrCat(driver.substr(0, driver.size() - 2), "++")};
    // NOLINTNEXTLINE(bugprone-command-processor): the tester named the driver.
    FILE* const version = popen((gcc.c + " -dumpversion").c_str(), "r");
    std::string major(8, '\0');
    major.resize(std::fread(major.data(), 1, major.size(), version));
    pclose(version);
    EXPECT_TRUE(
        absl::SimpleAtoi(major.substr(0, major.find('.')), &gcc.major_version))
        << gcc.c;
    compilers.push_back(gcc);
  }
  return compilers;
}

}  // namespace afdo
