// Has strace stop a merge at each of the system calls that change a file.

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "afdo/io/temporary.h"
#include "afdo/io/tree_journal.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

// Contents by path.
using Snapshot = std::map<std::string, std::string>;

struct Scenario {
  const char* name;
  const char* prepare;  // Fills the directory that the merge runs in.
  const char* arguments;
  // What the file system lacks: calls that start so and hold `detail` fail.
  const char* lacks = nullptr;
  const char* detail = "";
};
void PrintTo(const Scenario& scenario, std::ostream* out) {
  *out << scenario.name;
}

// The merge adds main.gcda, replaces lib/work.gcda and creates new/.
constexpr char kAmongObjects[] =
    "cp -R ../../a out; rm out/main.gcda; echo code >out/lib/work.o";

constexpr Scenario kScenarios[] = {
    {"NewFile", "", "-o out ../../run"},
    {"OldFile", "echo old >out", "-o out ../../run"},
    {"TotalFile", "cp ../../run out; echo old >m.json",
     "-o out out ../../run --manifest m.json"},
    {"TotalFileWithoutTmpfile", "cp ../../run out", "-o out out ../../run",
     "openat", "O_TMPFILE"},
    {"NewTree", "", "-o out/ ../../b --manifest out/m.json"},
    {"OldTree", "cp -R ../../a out", "-o out ../../b"},
    {"TotalTree", "cp -R ../../a out", "-o out out ../../b --manifest m.json"},
    {"TotalTreeWithoutExchange", "cp -R ../../a out", "-o out out ../../b",
     "renameat2"},
    {"TotalTreeAmongObjects", kAmongObjects, "-o out out ../../b"},
    {"TotalTreeWithoutLinks", kAmongObjects, "-o out out ../../b", "link"},
    {"WorkingDirectory", "cp -R ../../a/* .", "-o . . ../../b"},
};

class InterruptionTest : public SandboxTest {
 protected:
  struct Call {
    std::string name;
    int number;  // Among those of its name, from 1.
    std::string text;

    std::string Inject(absl::string_view fault) const {
      return absl::StrCat(" -e inject=", name, ":", fault, ":when=", number);
    }
  };

  // Finds what the merge does, and which calls it makes, if left alone.
  void Rehearse(const Scenario& scenario) {
    arguments_ = scenario.arguments;
    Write("run", Gcov("f\n 1: 1"));
    ASSERT_THAT(
        Run(absl::StrCat("set -e; cp -RL '", Runfile("testdata/gcda/gcc13"),
                         "'/{a,b} .; chmod -R u+w .; mkdir -p b/new start/work;"
                         "cp b/main.gcda b/new/more.gcda; cd start/work\n",
                         scenario.prepare)),
        Succeeds());
    Reset();
    old_ = Look();
    ASSERT_THAT(Merge(), Succeeds());
    new_ = Look();
    ASSERT_NE(old_, new_);
    calls_ = Calls();
    if (scenario.lacks == nullptr) return;
    const Call lacking = Find(scenario.lacks, scenario.detail);
    lacking_ = lacking.name;
    file_system_ = lacking.Inject("error=EOPNOTSUPP") +
                   (*scenario.detail == '\0' ? "+" : "");
    Reset();
    ASSERT_THAT(Merge(), Succeeds());
    ASSERT_EQ(Look(), new_);
    calls_ = Calls();
  }

  void Reset() const {
    fs::remove_all(Path("sandbox"));
    fs::copy(Path("start"), Path("sandbox"), fs::copy_options::recursive);
  }

  // Syncing is only pretended, as it would wait for the whole machine's writes.
  // LeakSanitizer cannot work in a traced process.
  RunResult Merge(const std::string& fault = "") const {
    return Run(absl::StrCat(
        "rm -f trace; cd sandbox/work; ASAN_OPTIONS=detect_leaks=0 strace -o "
        "../../trace -e inject=fsync,syncfs:retval=0",
        file_system_, fault, " afdo_merge -q -j1 ", arguments_, "; exit $?"));
  }

  std::vector<Call> Calls() const {
    std::vector<Call> calls;
    std::map<std::string, int> counts;
    for (const std::string& line :
         std::vector<std::string>(absl::StrSplit(Read("trace"), '\n'))) {
      const std::string name = line.substr(0, line.find('('));
      if (name == line) continue;
      // strace takes only one fault for each name.
      if (name != lacking_) calls.push_back({name, ++counts[name], line});
    }
    return calls;
  }

  Call Find(absl::string_view name, absl::string_view detail) const {
    for (const Call& call : calls_) {
      if (absl::StartsWith(call.name, name) &&
          absl::StrContains(call.text, detail)) {
        return call;
      }
    }
    ADD_FAILURE() << "no call to " << name << " with " << detail;
    return {};
  }

  Snapshot Look() const {
    Snapshot all;
    for (const auto& entry :
         fs::recursive_directory_iterator(Path("sandbox"))) {
      const std::string path = entry.path().string().substr(Path("").size());
      all[path] = entry.is_directory() ? "" : Read(path);
    }
    return all;
  }

  static Snapshot Without(absl::string_view name, Snapshot files) {
    std::erase_if(files, [&](const auto& file) {
      return absl::StrContains(file.first, name);
    });
    return files;
  }
  static Snapshot Visible(const Snapshot& files) {
    return Without(kTemporaryPrefix, files);
  }
  static bool HasJournal(const Snapshot& files) {
    return Without(kJournalName, files) != files;
  }
  // The manifest appears after the output.
  bool LacksOnlyTheManifest(const Snapshot& files) const {
    return Without("m.json", files) == Without("m.json", new_) &&
           std::ranges::all_of(files, [&](const auto& file) {
             return !absl::EndsWith(file.first, "m.json") ||
                    file.second == old_.at(file.first);
           });
  }

  std::string arguments_;
  std::string lacking_;
  std::string file_system_;
  Snapshot old_;
  Snapshot new_;
  std::vector<Call> calls_;
};

class EveryCallTest : public InterruptionTest,
                      public ::testing::WithParamInterface<Scenario> {
 protected:
  void SetUp() override {
    if (kSanitized && GetParam().lacks == nullptr)
      GTEST_SKIP() << "too slow to run every scenario";
    Rehearse(GetParam());
    // A process that dies at any other call leaves what it would at the next of
    // these.
    std::erase_if(calls_, [](const Call& call) {
      // A sanitizer writes to pipes of its own.
      if (kSanitized && call.name == "write") return true;
      return !::testing::Value(
          call.text,
          ::testing::ContainsRegex(
              "^(write|link|rename|mkdir|unlink|rmdir|fsync|syncfs|fchmod|"
              "sendfile|copy_file|exit)|O_CREAT|O_TMPFILE"));
    });
    ASSERT_GT(calls_.size(), 3);
  }
};

TEST_P(EveryCallTest, AKillLeavesTheOldOutputOrTheNew) {
  for (const Call& call : calls_) {
    SCOPED_TRACE(call.text);
    Reset();
    ASSERT_EQ(Merge(call.Inject("signal=KILL")).status, 128 + SIGKILL);
    const Snapshot left = Visible(Look());
    if (left == old_ || HasJournal(left)) {
      ASSERT_THAT(Merge(), Succeeds());
      ASSERT_EQ(Visible(Look()), new_);
    } else {
      ASSERT_TRUE(left == new_ || LacksOnlyTheManifest(left));
    }
  }
}

TEST_P(EveryCallTest, AnotherSignalLeavesNoTraceOrIsTooLate) {
  for (const Call& call : calls_) {
    SCOPED_TRACE(call.text);
    Reset();
    const int status = Merge(call.Inject("signal=TERM")).status;
    ASSERT_THAT(status, ::testing::AnyOf(0, 128 + SIGTERM));
    ASSERT_EQ(Look(), status == 0 ? new_ : old_);
  }
}

TEST_P(EveryCallTest, AFullDiskIsReportedOrHarmless) {
  int refusals = 0;
  for (const Call& call : calls_) {
    if (call.name == "exit_group") continue;
    SCOPED_TRACE(call.text);
    Reset();
    const RunResult result = Merge(call.Inject("error=ENOSPC"));
    if (result.status == 0) {
      ASSERT_EQ(Visible(Look()), new_);
      continue;
    }
    ++refusals;
    ASSERT_THAT(result, IsRefusedWith("No space left"));
    if (absl::StrContains(result.err, "was written, but not the manifest")) {
      ASSERT_TRUE(LacksOnlyTheManifest(Look()));
    } else {
      ASSERT_EQ(Look(), old_);
    }
  }
  EXPECT_GT(refusals, 0);
}

INSTANTIATE_TEST_SUITE_P(, EveryCallTest, ::testing::ValuesIn(kScenarios),
                         ::testing::PrintToStringParamName());

// The tree `out` has all but one of its new files.
class HalfChangedTreeTest : public InterruptionTest {
 protected:
  void SetUp() override {
    Rehearse({"", kAmongObjects, "-o out out ../../b"});
    CutOff();
    ASSERT_TRUE(HasJournal(Look()));
  }
  void CutOff() const {
    Reset();
    Merge(Find("rename", "\"out/new/more.gcda\"").Inject("signal=KILL"));
  }
};

TEST_F(HalfChangedTreeTest, IsNotRead) {
  for (const char* command : {"afdo_merge -o other out",
                              "afdo_merge -o ../other .", "afdo_show out"}) {
    EXPECT_THAT(Run(absl::StrCat("cd sandbox/work;", command)).err,
                HasSubstr("out: a merge into it is under way or was cut off"));
  }
}

TEST_F(HalfChangedTreeTest, IsPutRightAfterAKillWhileItIsPutRight) {
  ASSERT_THAT(Merge(), Succeeds());
  int kills = 0;
  for (const Call& call : Calls()) {
    if (call.name.starts_with("mkdir")) break;  // The merge itself begins.
    if (!::testing::Value(call.name,
                          ::testing::ContainsRegex("rename|unlink|rmdir"))) {
      continue;
    }
    SCOPED_TRACE(call.text);
    CutOff();
    kills += Merge(call.Inject("signal=KILL")).status == 128 + SIGKILL;
    ASSERT_THAT(Merge(), Succeeds());
    ASSERT_EQ(Visible(Look()), new_);
  }
  EXPECT_GT(kills, 4);
}

TEST_F(HalfChangedTreeTest, IsPutRightAloudThoughAnOldFileIsDatedAhead) {
  Reset();
  ASSERT_THAT(Run("touch -d '1 hour' sandbox/work/out/lib/work.gcda"),
              Succeeds());
  Merge(Find("rename", "\"out/lib/work.gcda\"").Inject("signal=KILL"));
  EXPECT_THAT(Merge().err, HasSubstr("was cut off, and has been undone"));
  EXPECT_EQ(Visible(Look()), new_);
}

TEST_F(HalfChangedTreeTest, KeepsWhatOthersDidSince) {
  for (const char* change : {"touch -d '1 minute' main.gcda",
                             "rm lib/work.gcda", "rm -r .afdo_merge.*",
                             "printf 'f../outside\\0' >>.afdo_merge-journal"}) {
    CutOff();
    ASSERT_THAT(
        Run(absl::StrCat("cd sandbox/work/out; touch ../outside;", change)),
        Succeeds());
    const Snapshot before = Look();
    EXPECT_THAT(Merge(), IsRefusedWith("has changed since"));
    EXPECT_EQ(Look(), before);
  }
  EXPECT_THAT(Run("cd sandbox/work; rm out/.afdo_merge-journal;"
                  "afdo_merge -o out out ../../b"),
              Succeeds());
}

}  // namespace
}  // namespace afdo
