#include <unistd.h>

#include <random>

#include "afdo/io/compression.h"
#include "afdo/io/directory.h"
#include "afdo/io/input.h"
#include "afdo/io/output_file.h"
#include "afdo/io/text_file.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;
using IoTest = SandboxTest;

std::string SomeBytes(size_t size) {
  std::mt19937 random(1);
  std::string bytes(size, 0);
  for (char& byte : bytes) byte = static_cast<char>('a' + random() % 8);
  return bytes;
}

std::string Compressed(Compression compression, absl::string_view bytes,
                       size_t piece) {
  StringSink out;
  const std::unique_ptr<ByteSink> sink = Compress(compression, out);
  for (size_t at = 0; at < bytes.size(); at += piece)
    EXPECT_OK(sink->Write(bytes.substr(at, piece)));
  EXPECT_OK(sink->Finish());
  return out.contents();
}

TEST_F(IoTest, TheWindowSlidesOverEveryByte) {
  const std::string bytes = SomeBytes(300'000);
  for (const Compression compression :
       {Compression::kNone, Compression::kGzip, Compression::kZstd}) {
    Input input =
        Unwrap(Input::Open(Write("in", Compressed(compression, bytes, 1000))));
    for (size_t step = 1; input.Fill(step); step *= 3) {
      ASSERT_TRUE(input.window().substr(0, step) ==
                  bytes.substr(input.offset(), step));
      input.Skip(step);
    }
    EXPECT_TRUE(Unwrap(input.ReadAll()) == bytes.substr(265'720));
    EXPECT_THAT(
        input.Truncated("a test"),
        FailsWith("in: byte 300000: truncated: the file ends in a test"));
  }
}

TEST_F(IoTest, AFileThatShrinksIsAnError) {
  Input input = Unwrap(Input::Open(Write("in", SomeBytes(2'000'000))));
  ASSERT_EQ(truncate(Path("in").c_str(), 1'000'000), 0);
  EXPECT_THAT(input.Finish(), FailsWith("in: byte 1000000: the file shrank"));
}

TEST_F(IoTest, ReadsAndWritesWhatTheCompressorsDo) {
  const std::string bytes = SomeBytes(400'000);
  Write("plain", bytes);
  Write("ours.gz", Compressed(Compression::kGzip, bytes, 777));
  Write("ours.zst", Compressed(Compression::kZstd, bytes, 777));
  ASSERT_THAT(
      Run("gzip -dc ours.gz | cmp - plain && zstd -dc ours.zst | cmp - plain &&"
          "gzip -c plain plain >twice.gz && zstd -c plain plain >twice.zst"),
      Succeeds());
  EXPECT_TRUE(Unwrap(ReadFile(Path("twice.gz"))) == bytes + bytes);
  EXPECT_TRUE(Unwrap(ReadFile(Path("twice.zst"))) == bytes + bytes);
}

TEST_F(IoTest, DamagedCompressedDataIsRefused) {
  for (const Compression compression :
       {Compression::kGzip, Compression::kZstd}) {
    std::string bytes = Compressed(compression, SomeBytes(200), 200);
    for (size_t size = 4; size < bytes.size(); ++size) {
      EXPECT_THAT(ReadFile(Write("in", bytes.substr(0, size))),
                  FailsWith("cut short"))
          << size;
    }
    bytes.back() ^= 1;
    EXPECT_THAT(ReadFile(Write("in", bytes)), FailsWith(" data: "));
  }
}

TEST_F(IoTest, ADecompressionBombIsRefused) {
  ASSERT_THAT(Run("head -c 16M /dev/zero | zstd >part && for i in {1..1000}; "
                  "do echo part; done | xargs cat >bomb"),
              Succeeds());
  EXPECT_THAT(Unwrap(Input::Open(Path("bomb"))).Finish(),
              FailsWith("expands more than 200 times"));
}

TEST_F(IoTest, AnOutputAppearsOnlyOnCommit) {
  std::unique_ptr<OutputFile> output = Unwrap(OutputFile::Create(Path("out")));
  ASSERT_OK(output->Write("lost"));
  output.reset();
  EXPECT_THAT(List(), IsEmpty());

  Write("out", "old");
  output = Unwrap(OutputFile::Create(Path("out")));
  ASSERT_OK(output->Write("new"));
  EXPECT_EQ(Read("out"), "old");
  ASSERT_OK(output->Commit(/*durable=*/true));
  EXPECT_EQ(Read("out"), "new");
  EXPECT_THAT(List(), ElementsAre("out"));
}

TEST_F(IoTest, ListsEachDirectoryOnceByItsRealName) {
  ASSERT_THAT(
      Run("mkdir -p d/z/deep other && touch d/z/deep/f d/{b,._b} other/g "
          "&&"
          "ln -s z d/latest && ln -s .. d/z/loop && ln -s ../other d/out"),
      Succeeds());
  EXPECT_THAT(Unwrap(ListFiles(Path("d"))),
              ElementsAre("b", "out/g", "z/deep/f"));
}

TEST(SplitTextLines, TakesTextAsEditorsSaveIt) {
  EXPECT_THAT(
      Unwrap(SplitTextLines("list", "\xef\xbb\xbf a b \r\n\r\n  # note\rc\t")),
      ElementsAre(FieldsAre("a b", "list:1"), FieldsAre("c", "list:4")));
  EXPECT_THAT(SplitTextLines("list", std::string("\xff\xfez\0", 4)),
              FailsWith("UTF-16"));
}

}  // namespace
}  // namespace afdo
