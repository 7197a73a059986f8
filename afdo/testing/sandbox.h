#ifndef AFDO_TESTING_SANDBOX_H_
#define AFDO_TESTING_SANDBOX_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "afdo/formats/gcda/gcda_tree.h"

namespace afdo {

// Sanitizers reserve terabytes of addresses, so `ulimit -v` cannot apply.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

struct RunResult {
  int status = 0;  // 128 + N after signal N.
  std::string out;
  std::string err;
};
std::ostream& operator<<(std::ostream& stream, const RunResult& result);

MATCHER(Succeeds, "exits with 0") { return arg.status == 0; }
MATCHER_P(IsRefusedWith, text,
          "exits with 1 and says " + ::testing::PrintToString(text)) {
  return arg.status == 1 && arg.err.find(text) != std::string::npos;
}

// The absolute path of one of the test's `data` files.
std::string Runfile(absl::string_view path);

// A .gcda file, stream or directory.
absl::StatusOr<GcdaTree> LoadGcdaTree(const std::string& path);

// A test with an empty directory of its own, which names are relative to.
class SandboxTest : public ::testing::Test {
 protected:
  SandboxTest();
  ~SandboxTest() override;

  std::string Path(absl::string_view name) const;
  // Makes parent directories too. Returns the file's path.
  std::string Write(absl::string_view name, absl::string_view contents) const;
  std::string Read(absl::string_view name) const;
  bool Exists(absl::string_view name) const;
  // The names in the directory, sorted.
  std::vector<std::string> List() const;

  // Runs a Bash script there, with the programs in the test's `data` on PATH.
  RunResult Run(absl::string_view script) const;

 private:
  std::string root_;
};

// The C drivers of the GCCs to test with: the machine's, or those that
// AFDO_TEST_GCCS lists between colons.
struct Gcc {
  std::string c;
  std::string cxx;
  int major_version = 0;
};
inline void PrintTo(const Gcc& gcc, std::ostream* stream) { *stream << gcc.c; }
std::vector<Gcc> GccsUnderTest();

}  // namespace afdo

#endif  // AFDO_TESTING_SANDBOX_H_
