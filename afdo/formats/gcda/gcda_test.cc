#include <fcntl.h>

#include <future>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/formats/gcda/gcda_reader.h"
#include "afdo/formats/gcda/gcda_tree.h"
#include "afdo/formats/gcda/gcda_writer.h"
#include "afdo/io/directory.h"
#include "afdo/io/words.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::ElementsAre;
using ::testing::Key;

constexpr uint32_t kMagic = 0x67636461;
constexpr uint32_t kGcc48 = 0x3430382a;
constexpr uint32_t kGcc10 = 0x4230342a;
constexpr uint32_t kGcc13 = 0x4233342a;
constexpr uint32_t kFunction = 0x01000000;
constexpr uint32_t kArcs = 0x01a10000;
constexpr uint32_t kPowerOfTwo = 0x01a50000;
constexpr uint32_t kValues = 0x01a70000;

std::string Words(const std::vector<uint32_t>& words) {
  return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
}

// A file of GCC 13 with one function, whose counter records are given.
std::string OneFunction(const std::vector<uint32_t>& records) {
  return Words({kMagic, kGcc13, 1, 2, kFunction, 12, 7, 8, 9}) + Words(records);
}

std::string Streamed(const std::string& name) {
  return Words({0x6763666e, kGcc13, static_cast<uint32_t>(name.size() + 1)}) +
         name + '\0' + OneFunction({kArcs, 8, 5, 0, 0});
}

absl::StatusOr<GcdaTree> Parse(const std::string& bytes) {
  Input input = Input::FromBytes("in", bytes);
  if (IsGcdaStream(bytes)) return LoadGcdaStream(input);
  GcdaTree tree;
  AFDO_RETURN_IF_ERROR(ReadGcda(input, tree[""]));
  return tree;
}

std::string Rewritten(const std::string& bytes) {
  RawVector<char> buffer;
  return std::string(EncodeGcda(Unwrap(Parse(bytes)).at(""), buffer));
}

std::string Fixture(int gcc) {
  return Unwrap(
      ReadFile(absl::StrCat("testdata/gcda/gcc", gcc, "/a/main.gcda")));
}

TEST(GcdaTest, LoadsEveryGccsTree) {
  for (int gcc = kOldestGcdaGcc; gcc <= kNewestGcdaGcc; ++gcc) {
    const GcdaTree tree =
        Unwrap(LoadGcdaTree(absl::StrCat("testdata/gcda/gcc", gcc, "/abc")));
    ASSERT_THAT(tree, ElementsAre(Key("lib/work.gcda"), Key("main.gcda")));
    const GcdaFile& file = tree.at("lib/work.gcda");
    EXPECT_EQ(file.header.gcc(), gcc);
    EXPECT_EQ(file.summaries.at(0).runs, 3);
    EXPECT_EQ(file.FunctionCount(), 54);
  }
}

TEST(GcdaTest, WritesWhatLibgcovWroteInEitherByteOrder) {
  auto paths = Unwrap(ListFiles("testdata/gcda"));
  std::erase_if(paths, std::not_fn(IsGcdaName));
  ASSERT_GT(paths.size(), 150);
  for (const std::string& path : paths) {
    std::string bytes = Unwrap(ReadFile("testdata/gcda/" + path));
    // libgcov left these stale bytes after the end.
    if (absl::StartsWith(path, "gcc8/abc/")) bytes.resize(bytes.size() - 20);
    EXPECT_TRUE(Rewritten(bytes) == bytes) << path;
    const WideCount arcs = Unwrap(Parse(bytes)).at("").ArcTotal();
    for (auto word = bytes.begin(); word != bytes.end(); word += 4)
      std::reverse(word, word + 4);
    EXPECT_TRUE(Rewritten(bytes) == bytes) << path;
    EXPECT_TRUE(Unwrap(Parse(bytes)).at("").ArcTotal() == arcs) << path;
  }
}

TEST(GcdaTest, TellsClangsFilesFromThoseOfTheGccThatItImitates) {
  constexpr uint32_t kGcc111 = 0x4231312a;
  const std::string zeros = Words({kFunction, 3, 0, 8, 9, kArcs, 2, 0, 0});
  const std::string old_end = Words({0xa3000000, 3, 0, 0, 5, 0, 0});
  const std::string summary = Words({0xa1000000, 2, 5, 0});
  const std::pair<std::string, const char*> cases[] = {
      {Words({kMagic, kGcc48, 9}) + zeros + old_end, "gcda-clang-4.8"},
      {Words({kMagic, kGcc48, 9}) + old_end, "gcda-clang-4.8"},
      {Words({kMagic, kGcc111, 9}) + zeros + summary + Words({0, 0}),
       "gcda-clang-11.1"},
      {Words({kMagic, kGcc111, 9}) + summary + Words({0, 0}),
       "gcda-clang-11.1"},
      {Words({kMagic, kGcc111, 9}) + summary +
           Words({kFunction, 3, 0, 8, 9, kArcs, -2U, 0}),
       "gcda-11.1"}};
  for (const auto& [bytes, format] : cases) {
    const GcdaFile file = Unwrap(Parse(bytes)).at("");
    EXPECT_EQ(file.header.FormatName(), format);
    EXPECT_EQ(file.summaries.at(0).runs, 5);
    EXPECT_EQ(Rewritten(bytes), bytes);
  }
}

TEST(GcdaTest, TellsGcc47FromTheAutoFdoProfilesThatHaveItsVersion) {
  EXPECT_TRUE(StartsAsGcda(Words({kMagic, 0x3430372a, 0, 0xa3000000})));
  EXPECT_FALSE(StartsAsGcda(Words({kMagic, 0x3430372a, 0, 0xaa000000})));
}

TEST(GcdaTest, TheEndMarkMayHaveStaleBytesAfterIt) {
  const std::string bytes = Fixture(12);
  EXPECT_EQ(Rewritten(bytes + "stale"), bytes);
}

TEST(GcdaTest, AFileThatIsCutAnywhereIsRefused) {
  for (int gcc = kOldestGcdaGcc; gcc <= kNewestGcdaGcc; ++gcc) {
    const std::string bytes = Fixture(gcc);
    for (size_t size = 0; size < bytes.size(); size += 4)
      EXPECT_FALSE(Parse(bytes.substr(0, size)).ok()) << gcc << " " << size;
  }
}

TEST(GcdaTest, AHugeRecordOfZerosTakesNoMemory) {
  const std::string bytes = OneFunction({kArcs, 0x80000008, 0});
  EXPECT_THAT(Unwrap(Parse(bytes)).at("").counters, ::testing::IsEmpty());
  EXPECT_EQ(Rewritten(bytes), bytes);
}

TEST(GcdaTest, NamesThePlaceAndCauseOfDamage) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "in: byte 0: the file is empty"},
      {"not a profile", "in: byte 0: not a .gcda file"},
      {Words({kMagic, 0x3630332a, 0, 0xa3000000, 22}),
       "byte 4: this is a .gcda file of GCC 6.3; only those of GCC 7 to 16"},
      {Words({kMagic, kGcc48, 0, 0xa3000000, 22}), "file of GCC 4.8; only"},
      {Words({kMagic, 0x3430372a, 0, 0xa3000000, 22}), "file of GCC 4.7; only"},
      {Words({kMagic, 0x3430322a, 0, kFunction, 2}), "4.2 or Clang before 11"},
      {Words({kMagic, kGcc48, 0, kFunction, 3, 0, 0, 0, kArcs, 2, 1, 0}),
       "before the summary"},
      {Words({kMagic, 0x4237312a, 0, 0}), "from GCC 7 to 16"},
      {Words({kMagic, kGcc13, 1, 2}), "truncated"},
      {Words({kMagic, kGcc13, 1, 2, 0xa1000000, 8, 1, 0}), "truncated"},
      {Words({kMagic, kGcc13, 1, 2, kArcs, 0}), "byte 16: tag 0x01a10000"},
      {Words({kMagic, kGcc13, 1, 2, kFunction, 8, 0, 0}), "cannot be 8 bytes"},
      {OneFunction({kArcs, 0x7ffffff8, 0}), "truncated"},
      {OneFunction({kArcs, 4, 0}), "byte 36: the arcs record cannot be 4"},
      {OneFunction({kArcs, 8, 0, ~0U}), "a negative count"},
      {OneFunction({kArcs, 0, kArcs, 0}), "byte 44: tag 0x01a10000"},
      {OneFunction({kArcs, 0, 0x01b10000, 0}), "in a file of GCC 13"},
      {OneFunction({kPowerOfTwo, 8, 0, 0}), "power of two record cannot be"},
      {OneFunction({kValues, -16U}), "cannot be -16 bytes"},
      {OneFunction({kValues, 16, 9, 0, 1, 0}), "runs past the end"},
      {OneFunction({kArcs, 0, kFunction, 12, 3, 0, 0, kValues, 0, 0, 0}),
       "function 3 lacks a kind of counter"},
      {Words({kMagic, kGcc10, 1, kFunction, 3, 0, 0, 0, kArcs, -2U}),
       "cannot be -8 bytes"},
      {Streamed("passwd"), "'passwd' does not end in .gcda"},
      {Streamed(std::string(5000, 'x') + ".gcda"), "name is too long"},
      {Streamed("a.gcda") + "junk", "next file name is missing"},
      {Streamed("a.gcda") + Streamed("a.gcda"), "in the stream twice"}};
  for (const auto& [bytes, message] : cases)
    EXPECT_THAT(Parse(bytes), FailsWith(message));
}

TEST(GcdaTest, AStreamsNamesStayInsideTheTree) {
  EXPECT_THAT(
      Unwrap(Parse(Streamed("/build/obj/../a.gcda") + Streamed("../../b.gcda") +
                   Streamed("//x/../../.././c.gcda"))),
      ElementsAre(Key("b.gcda"), Key("build/a.gcda"), Key("c.gcda")));
}

using GcdaLockTest = SandboxTest;

TEST_F(GcdaLockTest, WaitsForAProgramThatIsUpdatingTheFile) {
  const std::string path = Write("a.gcda", "");
  FileDescriptor writer(open(path.c_str(), O_WRONLY));
  struct flock whole_file = {.l_type = F_WRLCK};
  ASSERT_EQ(fcntl(writer.get(), F_SETLKW, &whole_file), 0);
  auto reader = std::async(std::launch::async,
                           [&] { return LoadGcdaTree(path).status(); });
  EXPECT_EQ(reader.wait_for(std::chrono::milliseconds(100)),
            std::future_status::timeout);
  EXPECT_TRUE(WriteFully(writer.get(), Fixture(12)));
  writer = FileDescriptor();
  EXPECT_OK(reader.get());
}

}  // namespace
}  // namespace afdo
