#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <random>

#include "absl/strings/str_cat.h"
#include "afdo/base/parallel.h"
#include "afdo/io/codecs.h"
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

constexpr std::array kCompressions = {Compression::kGzip, Compression::kZstd,
                                      Compression::kXz};

std::string SomeBytes(size_t size) {
  std::mt19937 random(1);
  std::string bytes(size, 0);
  for (char& byte : bytes) byte = static_cast<char>('a' + random() % 8);
  return bytes;
}

std::string Compressed(Compression compression, absl::string_view bytes,
                       size_t piece, int jobs = 1) {
  StringSink out;
  const std::unique_ptr<ByteSink> sink = Compress(compression, out, jobs);
  for (size_t at = 0; at < bytes.size(); at += piece)
    EXPECT_OK(sink->Write(bytes.substr(at, piece)));
  EXPECT_OK(sink->Finish());
  return out.contents();
}

TEST_F(IoTest, TheWindowSlidesOverEveryByte) {
  const std::string bytes = SomeBytes(300'000);
  for (const Compression compression : {Compression::kNone, Compression::kGzip,
                                        Compression::kZstd, Compression::kXz}) {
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

TEST_F(IoTest, ThreadsShareALongReadFromWhereTheFileStands) {
  const std::string bytes = SomeBytes(3'000'001);
  const std::string path = Write("in", bytes);
  constexpr off_t kStart = 77;
  FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  ASSERT_EQ(lseek(file.get(), kStart, SEEK_SET), kStart);
  Digest digest;
  Input input = Input::FromDescriptor("in", std::move(file), &digest,
                                      Input::kPieceSize, kStart);
  EXPECT_OK(WithThreadPool(3, [&] { return input.ReadAll().status(); }));
  EXPECT_TRUE(input.window() == bytes.substr(kStart));
  EXPECT_EQ(digest.Sha256Hex(),
            Run("tail -c +78 in | sha256sum").out.substr(0, 64));
}

TEST_F(IoTest, AFileThatShrinksUnderASharedReadIsAnError) {
  Input input = Unwrap(Input::Open(Write("in", SomeBytes(3'000'000))));
  ASSERT_EQ(truncate(Path("in").c_str(), 2'900'000), 0);
  EXPECT_THAT(WithThreadPool(3, [&] { return input.ReadAll().status(); }),
              FailsWith("the file shrank"));
}

TEST_F(IoTest, WritesWhatTheCompressorsRead) {
  const std::string bytes = SomeBytes(400'000);
  Write("plain", bytes);
  for (const auto& [name, tool] :
       {std::pair("a.gz", "gzip"), {"a.zst", "zstd"}, {"a.XZ", "xz"}}) {
    const Compression compression = CompressionOfName(name);
    Write(name, Compressed(compression, bytes, 777));
    EXPECT_THAT(Run(absl::StrCat(tool, " -d <", name, " | cmp - plain")),
                Succeeds());
    EXPECT_TRUE(Read(name) == Compressed(compression, bytes, bytes.size()))
        << name;
  }
}

TEST_F(IoTest, CompressedBlocksDoNotDependOnThreads) {
  std::string bytes;
  for (int i = 0; bytes.size() < 5 << 20; ++i)
    absl::StrAppend(&bytes, i / 9, " ");
  for (const Compression compression :
       {Compression::kGzip, Compression::kZstd}) {
    // Nothing, whole blocks, and a little more.
    for (const size_t size : {0, 2 << 20, (4 << 20) + 1}) {
      const std::string plain = bytes.substr(0, size);
      const std::string packed = Compressed(compression, plain, 70'001);
      EXPECT_TRUE(Compressed(compression, plain, 1 << 20, 3) == packed) << size;
      EXPECT_TRUE(Unwrap(ReadFile(Write("in", packed))) == plain) << size;
    }
  }
}

// A stream is expanded at once only if the file's end tells its size.
TEST_F(IoTest, ReadsLongAndShortGzipStreamsInAnyOrder) {
  const std::string longer = SomeBytes(3 * kGzipBlockSize);
  const std::array<std::string, 3> streams = {longer, "short", ""};
  for (const std::string& first : streams) {
    for (const std::string& second : streams) {
      Write("in", PackGzip(first, 1) + PackGzip(second, 1));
      EXPECT_TRUE(Unwrap(ReadFile(Path("in"))) == first + second);
      EXPECT_TRUE(Run("gzip -d <in").out == first + second);
    }
  }
}

TEST_F(IoTest, ReadsWhatTheCompressorsDo) {
  const std::string bytes = SomeBytes(300'000);
  Write("a", bytes.substr(0, 299'000));
  Write("b", bytes.substr(299'000));
  for (
      const char* script : {
          "gzip -c a b",
          "zstd -c a b",
          "xz -0c a b",
          "gzip -c a b; head -c 1 /dev/zero",
          "gzip -c a b; head -c 300000 /dev/zero",
          "zstd -c a b; head -c 511 /dev/zero",
          "xz -0c a; head -c 8 /dev/zero; xz -0c b; head -c 512 /dev/zero",
          "cat a b | xz -0 --check=sha256 --block-size=50000 -T2",
          "cat a b | zstd --long=31",
          R"(printf 'P*M\x18\2\0\0\0hi'; zstd -c a b)",
          R"(printf '_*M\x18\0\0\4\0'; head -c 256K a; zstd -c a b)",
          R"(zstd -c a; printf 'Z*M\x18\0\0\0\0'; zstd -c b; printf '^*M\x18\1\0\0\0!')",
      }) {
    const RunResult packed = Run(script);
    ASSERT_THAT(packed, Succeeds()) << script;
    EXPECT_TRUE(Unwrap(ReadFile(Write("in", packed.out))) == bytes) << script;
  }
}

TEST_F(IoTest, OtherBytesAfterCompressedDataAreRefused) {
  for (const Compression compression : kCompressions) {
    for (const size_t zeros : {0, 4}) {
      Write("in", Compressed(compression, "data", 4) +
                      std::string(zeros, '\0') + "something else");
      EXPECT_THAT(ReadFile(Path("in")), FailsWith(" data: "));
    }
  }
}

TEST_F(IoTest, ZerosCannotStandForTheEndOfCompressedData) {
  for (const Compression compression : kCompressions) {
    const std::string whole = Compressed(compression, SomeBytes(200), 200);
    for (size_t size = 4; size <= whole.find_last_not_of('\0'); ++size) {
      std::string padded = whole.substr(0, size);
      padded.resize(512);
      EXPECT_THAT(ReadFile(Write("in", padded)), FailsWith("in: byte "))
          << size;
    }
  }
}

TEST_F(IoTest, DamagedCompressedDataIsRefused) {
  for (const Compression compression : kCompressions) {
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
  for (const char* tool : {"zstd --long=31", "xz -0"}) {
    ASSERT_THAT(
        Run(absl::StrCat("head -c 4M /dev/zero | ", tool,
                         " >part && yes part | head -1000 | xargs cat >bomb")),
        Succeeds());
    EXPECT_THAT(Unwrap(Input::Open(Path("bomb"))).Finish(),
                FailsWith("expands more than 200 times"));
  }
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
