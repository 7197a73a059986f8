#include "absl/strings/str_cat.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::HasSubstr;

class PeersTest : public SandboxTest {
 protected:
  PeersTest() { Write("a", kA); }
  std::string Text(absl::string_view arguments) const {
    const RunResult result =
        Run(absl::StrCat("afdo_merge ", arguments, " --text -o -"));
    EXPECT_THAT(result, Succeeds());
    return result.out;
  }

  static constexpr char kA[] =
      "init_table:9:0\n 1: 4\n 2: g:5\n  1: 2\n  2: init:3\n   1: "
      "3\ninit:1:0\n 1: 1\n";
};

TEST_F(PeersTest, ProfileMergersWaysToSayNoLimitChangeNothing) {
  for (const char* flag :
       {"--inline_instances_at_same_loc_cutoff=0",
        "--inline_instances_at_same_loc_cutoff=-2", "--max_call_targets=-1",
        "--max_inline_callsite_nesting_level=3", "--use_lbr", "--nouse_lbr",
        "--use_lbr=false", "--include_symbol_list", "--merge_special_syms",
        "--nocompress"}) {
    EXPECT_EQ(Text(absl::StrCat("a --is_llvm ", flag)), kA) << flag;
  }
}

TEST_F(PeersTest, ProfileMergerCountsAFunctionAsTheFirstLevel) {
  EXPECT_EQ(Text("a --max_inline_callsite_nesting_level=1"),
            Text("a --flatten"));
  EXPECT_EQ(Text("a --max_inline_callsite_nesting_level=2"),
            "init_table:6:0\n 1: 4\n 2: g:2\n  1: 2\ninit:4:3\n 1: 4\n");
}

TEST_F(PeersTest, ProfileMergerStripsWholeNamesAfterFlattening) {
  EXPECT_EQ(
      Text(
          "a --strip_symbols_regex=init --max_inline_callsite_nesting_level=1"),
      "init_table:4:0\n 1: 4\ng:2:2\n 1: 2\n");
}

TEST_F(PeersTest, ProfileMergersOtherSpellingsAndDefaultOutput) {
  EXPECT_THAT(Run(R"sh(set -e; ln -s "$(command -v afdo_merge)" profile_merger
    ./profile_merger --is_llvm --format=extbinary --compress --partial_profile --use_md5 a
    afdo_merge -o ours --compress-all-sections --gen-partial-profile --use-md5 a; cmp ours fbdata.afdo)sh"),
              Succeeds());
}

TEST_F(PeersTest, AfterMergePatternsSeeWhatIsStored) {
  Write("cxx", "_ZN1a1bEv:2:0\n 1: 2\nmain:1:0\n 1: 1\n");
  EXPECT_EQ(Text("merge --sample cxx --no-function=a::b"), Read("cxx"));
  EXPECT_EQ(Text("merge --sample cxx --function=1a1b"),
            "_ZN1a1bEv:2:0\n 1: 2\n");
  EXPECT_EQ(Text("cxx --no-function=a::b"), "main:1:0\n 1: 1\n");
  Write("contexts", "[main:3 @ f]:2:0\n 1: 2\n[f]:1:0\n 1: 1\n");
  EXPECT_EQ(Text("merge --sample contexts '--function=^main:3 @'"),
            "[main:3 @ f]:2:0\n 1: 2\n");
  EXPECT_EQ(Text("merge --sample contexts --no-function=main"),
            "[f]:1:0\n 1: 1\n");
}

TEST_F(PeersTest, LlvmProfdataWritesToStandardOutputByDefault) {
  EXPECT_EQ(Run("afdo_merge merge -sample -text a").out, kA);
  EXPECT_THAT(Run("afdo_merge merge -sample -ouptut=x a").err,
              HasSubstr("did you mean --output?"));
}

TEST_F(PeersTest, GcovToolsOptionsAreSpelledAsForGetopt) {
  EXPECT_THAT(Run(absl::StrCat("set -e; ln -s '",
                               Runfile("testdata/gcda/gcc13/a"), R"(' t
    afdo_merge -o twice t t; afdo_merge merge t t -oout; afdo_merge rewrite -s2 -obuild/ t
    afdo_merge rewrite --normalize 420 --output=1 t; afdo_merge rewrite --normalize=420 -o2 t
    afdo_merge rewrite -s.5 -ohalf twice; afdo_merge merge -w1,1 -o3 t t
    for tree in out build 1 2 3; do diff -r twice $tree; done; afdo_merge -o once t; diff -r once half)")),
              Succeeds());
}

}  // namespace

}  // namespace afdo
