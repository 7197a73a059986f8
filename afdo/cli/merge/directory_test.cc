#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// `one` is a profile with a count of 1, so the sum tells how many were merged.
class DirectoryTest : public SandboxTest {
 protected:
  DirectoryTest() {
    Write("one", Gcov("f\n 1: 1"));
    Write("d/a.gcov", Read("one"));
  }
  Count Merged(absl::string_view set_up,
               absl::string_view arguments = "-o out d") {
    const RunResult result = Run(absl::StrCat(
        "set -e; ", set_up, "\nafdo_merge --manifest m ", arguments));
    EXPECT_THAT(result, Succeeds());
    messages_ = result.err;
    return Load(Path("out"))
        .functions.at({"f", ""})
        .positions.begin()
        ->second.count;
  }

  std::string messages_;
};

TEST_F(DirectoryTest, StandsForEveryProfileWhateverItsName) {
  EXPECT_EQ(
      Merged("mkdir d/sub; for name in b.profile c.txt c.gcov.1 sub/x; do cp "
             "one d/$name; done;"
             "gzip <one >d/g; zstd <one >d/z.prof.zst; xz <one >d/k.gcov.xz"),
      8);
  Write("text/notes", "\xef\xbb\xbf# host 1\r\n\r\nf:3:0\r\n 1: 3\r\n");
  Write("text/long", std::string(9000, '#') + "\nf:4:0\n 1: 4\n");
  EXPECT_EQ(Merged("", "-o out text"), 7);
}

TEST_F(DirectoryTest, CountsEachOnce) {
  EXPECT_EQ(Merged("cd d; gzip -k a.gcov; zstd -q a.gcov; ln -s a.gcov "
                   "0-latest.gcov; ln a.gcov hard; ln -s . loop; cd .."),
            1);
  EXPECT_THAT(messages_, AllOf(HasSubstr("Loaded d/a.gcov with"),
                               HasSubstr("a second name or copy (4)")));
  // It only has the name of a copy.
  EXPECT_EQ(Merged("afdo_merge -o d/a.gcov.gz --weighted-input=10,one"), 11);
}

TEST_F(DirectoryTest, LeavesOutAndListsWhatIsNoInput) {
  EXPECT_EQ(Merged(R"(cd d; mkdir -p .snapshot/hourly .old/x lost+found next.tmp
    for name in .snapshot/hourly/a.gcov .old/x/{a,b} .hidden lost+found/1 next.tmp/a a.gcov{~,.bak,.TMP,.part,.bak.gz} all.gcov; do cp ../one $name; done
    mkfifo pipe.gcov; ln -s pipe.gcov link; ln -s gone .lock; touch _SUCCESS; cp /bin/true .
    echo 'started 2026-01-01 12:30:45' >log; gzip -k log; sha256sum a.gcov >a.gcov.sha256; cd ..; ln -s d/all.gcov out)",
                   "-o d/all.gcov d"),
            1);
  EXPECT_THAT(
      messages_,
      HasSubstr("Left out 19 files found in directories: backup or unfinished "
                "(6), hidden (4), not a profile (8), the output (1)\n"));
  EXPECT_THAT(
      absl::StrReplaceAll(Read("m"), {{" ", ""}, {"\n", ""}}),
      AllOf(HasSubstr(R"({"path":"d/.old","reason":"hidden"})"),
            HasSubstr(R"({"path":"d/all.gcov","reason":"theoutput"})")));
}

TEST_F(DirectoryTest, WhatMayHoldAProfileButCannotBeReadIsABadInput) {
  const std::pair<const char*, const char*> cases[] = {
      {"tar cf d/x one", "d/x: byte 0: this is an archive"},
      {"tar czf d/x.tgz one", "d/x.tgz: byte 0: this is an archive"},
      {"printf 'PK\\3\\4\\0' >d/x", "this is an archive"},
      {"ln -s gone d/x", "d/x: cannot open"},
      {"head -c 50 one >d/x", "d/x: byte 50: truncated"},
      {"gzip <one | head -c 30 >d/x", "cut short"},
      {"touch d/x.profile.2", "the file is empty"},
      {"echo '<html>' >d/x.afdo", "not a profile"}};
  for (const auto& [set_up, message] : cases) {
    EXPECT_THAT(
        Run(absl::StrCat("rm -f d/x*; ", set_up, "; afdo_merge -o out d")),
        IsRefusedWith(message));
    EXPECT_EQ(Merged("", "-o out d --failure-mode=all"), 1);
    EXPECT_THAT(messages_, HasSubstr("warning: skipped d/x"));
  }
}

TEST_F(DirectoryTest, SoIsALockedSubdirectory) {
  // Without these, root is held to the modes like anyone.
  const std::string merge =
      "$([ $UID != 0 ] || echo setpriv "
      "--bounding-set=-dac_override,-dac_read_search) afdo_merge -o out d";
  ASSERT_THAT(Run("mkdir -m 0 d/lost+found d/.private"), Succeeds());
  EXPECT_THAT(Run(merge), Succeeds());
  EXPECT_THAT(Run("mkdir -m 0 d/locked;" + merge),
              IsRefusedWith("d/locked: cannot list"));
  EXPECT_THAT(Run(merge + " --failure-mode=all"), Succeeds());
  EXPECT_THAT(Run("chmod 700 d/{lost+found,.private,locked}"), Succeeds());
}

TEST_F(DirectoryTest, ConcurrentMergesNeverCountTheOutput) {
  EXPECT_EQ(Merged("for i in {1..24}; do { afdo_merge -o d/all.gcov d 2>&1; } "
                   ">>log & done; wait; ! grep 'Loaded d/all' log || false",
                   "-o out d/all.gcov"),
            1);
}

TEST_F(DirectoryTest, AnUnfinishedRunIsLeftOut) {
  const RunResult result = Run(
      absl::StrCat("set -e; cp -RL '", Runfile("testdata/gcda/gcc12"), R"(' all
    chmod -R u+w all; mkdir runs; cp -R all/{a,b} runs; cp -R all/c runs/c.part; ln -s b runs/latest
    afdo_merge -o out runs/; afdo_merge -q -o ab all/{a,b}; diff -r out ab
    mkdir work; mv runs work/.pgo; afdo_merge -q -o out work; afdo_merge -q -o abc all/{a,b,c}; diff -r out abc)"));
  EXPECT_THAT(result, Succeeds());
  EXPECT_THAT(result.err, HasSubstr("backup or unfinished"));
}

TEST_F(DirectoryTest, ATreeKeepsItsHiddenDirectoriesButNoSnapshot) {
  EXPECT_THAT(Run(absl::StrCat("set -e; mkdir -p t/.libs t/.snapshot; cp '",
                               Runfile("testdata/gcda/gcc12/a/main.gcda"),
                               "' t/.libs; cp t/.libs/* t/.snapshot; "
                               "afdo_merge -o out t; find out -type f"))
                  .out,
              "out/.libs/main.gcda\n");
}

}  // namespace

}  // namespace afdo
