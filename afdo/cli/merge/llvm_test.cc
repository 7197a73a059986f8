#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class LlvmCommandTest : public SandboxTest {
 protected:
  LlvmCommandTest() {
    Output(absl::StrCat("cp -L '", Runfile("testdata/llvm"), "'/* ."));
    Write("a", "f:30:1\n 1: 10 g:7\n 2: g:20\n  1: 20\n");
    Write("b", "g:5:5\n 1: 5\nf:1:1\n 1: 1\n");
  }

  // What a script that must succeed prints.
  std::string Output(absl::string_view script) const {
    const RunResult result = Run(absl::StrCat("set -eo pipefail\n", script));
    EXPECT_THAT(result, Succeeds()) << script;
    return result.out;
  }
  std::string Text(absl::string_view arguments) const {
    return Output(absl::StrCat("afdo_merge --text -o - ", arguments));
  }
  std::string Warnings(absl::string_view arguments) const {
    return Output(absl::StrCat("afdo_merge -q -o out ", arguments, " 2>&1"));
  }
  RunResult Merge(absl::string_view arguments) const {
    return Run(absl::StrCat("afdo_merge -o out ", arguments));
  }
  std::string Flags(absl::string_view file) const {
    return Output(absl::StrCat("llvm-profdata show --sample ",
                               "--show-sec-info-only ", file,
                               " | sed -n 's/ - .*Flags//p'"));
  }
  // All that llvm-profdata makes of a file.
  std::string PeerView(const std::string& file, bool sections) const {
    return Output(absl::StrReplaceAll(
               "llvm-profdata merge --sample --text -o - FILE\n"
               "llvm-profdata show --sample --detailed-summary --function=none "
               "FILE",
               {{"FILE", file}})) +
           (sections ? Flags(file) : "");
  }
  void ExpectPeerAgrees(const std::string& format,
                        const std::string& arguments) const {
    SCOPED_TRACE(format + " " + arguments);
    const std::string command =
        absl::StrCat(" merge --sample --", format, " ", arguments, " -o ");
    Output(absl::StrCat("llvm-profdata", command, "theirs\nafdo_merge", command,
                        "ours"));
    const bool sections = format == "extbinary";
    const std::string theirs = PeerView("theirs", sections);
    EXPECT_THAT(theirs, HasSubstr("Detailed summary"));
    EXPECT_EQ(PeerView("ours", sections), theirs);
  }
  // Makes NAME.ext with llvm-profdata.
  void PeerEncode(const std::string& name, absl::string_view options) const {
    Output(absl::StrCat("llvm-profdata merge --sample --extbinary ", options,
                        " -o ", name, ".ext ", name));
  }

  const std::string sum_ =
      "f:31:2\n 1: 11 g:7\n 2: g:20\n  1: 20\ng:5:5\n 1: 5\n";
};

TEST_F(LlvmCommandTest, AgreesWithLlvmProfdata) {
  Write("unique", "main:4:1\n 1: 4 local.__uniq.17:4\n");
  PeerEncode("monday.txt", "--compress-all-sections");
  Output("llvm-profdata merge --sample --binary -o raw tuesday.txt");
  for (const char* format : {"text", "binary", "extbinary"}) {
    ExpectPeerAgrees(format, "monday.txt.ext raw tuesday.txt unique");
    ExpectPeerAgrees(format, "--weighted-input=3,raw --weighted-input=70,a b");
  }
  for (const std::string name : {"contexts.txt", "probes.txt"}) {
    PeerEncode(name, "");
    // Text last: llvm-profdata 14 loses the pre-inlined flag of extbinary.
    ExpectPeerAgrees("text", absl::StrCat(name, ".ext ", name));
    ExpectPeerAgrees("extbinary", absl::StrCat(name, ".ext ", name));
    ExpectPeerAgrees("extbinary", "--use-md5 --compress-all-sections " + name);
  }
  ExpectPeerAgrees("extbinary", "--gen-partial-profile --use-md5 a b");
}

TEST_F(LlvmCommandTest, KeepsFlagsAndUnitesSymbolLists) {
  Write("list_a", "f\nnever\n");
  Write("list_b", "cold\nf\n");
  PeerEncode("a", "--profile-isfs --prof-sym-list=list_a");
  PeerEncode("b", "--profile-isfs --prof-sym-list=list_b");
  ExpectPeerAgrees("extbinary", "a.ext b.ext");
  EXPECT_THAT(Flags("ours"), HasSubstr("fs-discriminator"));
  EXPECT_THAT(Output("llvm-profdata show --sample --show-prof-sym-list ours"),
              HasSubstr("cold\nf\nnever\n"));
  Output("afdo_merge --drop-profile-symbol-list -o ours a.ext b.ext");
  EXPECT_THAT(Read("ours"), Not(HasSubstr("never")));

  PeerEncode("b", "--gen-partial-profile");
  EXPECT_THAT(Warnings("b.ext a.ext"),
              HasSubstr("a.ext is marked as having flow-sensitive "
                        "discriminators and b.ext is not"));
  EXPECT_THAT(Flags("out"), HasSubstr("{partial,fs-discriminator}"));
  EXPECT_THAT(Warnings("--text b.ext a.ext"),
              AllOf(HasSubstr("cannot hold the symbol list"),
                    HasSubstr("cannot hold the mark of a partial profile"),
                    HasSubstr("cannot hold the mark of flow-sensitive")));
}

TEST_F(LlvmCommandTest, ClangTakesTheMergedEntryCount) {
  Write("hot.c", "int hot(int x) {\n  return x + 1;\n}\n");
  Write("one", "hot:400:300\n 1: 400\nother:1:1\n 1: 1\n");
  Write("two", "hot:500:467\n 1: 500\n");
  for (const char* options : {"--text", "--binary", "--extbinary", "--use-md5",
                              "--compress-all-sections"}) {
    // Clang adds one to every head count.
    EXPECT_THAT(
        Output(absl::StrCat("afdo_merge -o out one two ", options,
                            "\nclang -O1 -g -fprofile-sample-use=out -S "
                            "-emit-llvm -o - hot.c")),
        HasSubstr("\"function_entry_count\", i64 768"))
        << options;
  }
}

TEST_F(LlvmCommandTest, ClangKeepsTheHotBranchOfHugeCountsAndOfGccsClones) {
  Write("hot.c",
        "void f(void), g(void);\nvoid hot(int x) {\n  if (x)\n    f();\n  "
        "else\n    g();\n}\n");
  Write(
      "huge",
      "hot:6000000000:3000000000\n 1: 3000000000\n 2: 2999999000\n 4: 1000\n");
  Write("clone", "hot.constprop.0:200:100\n 1: 100\n 2: 90\n 4: 10\n");
  const auto compiled = [&](absl::string_view arguments) {
    return Output(absl::StrCat(
        "afdo_merge -o out ", arguments,
        "\nclang -O1 -g -fprofile-sample-use=out -S -emit-llvm -o - hot.c"));
  };
  EXPECT_THAT(compiled("huge huge"), HasSubstr("i32 501, i32 1499999501"));
  EXPECT_THAT(
      Output("afdo_merge --verbatim -o out huge huge; ! afdo_show --check out"),
      HasSubstr("huge-counts"));
  Output("afdo_merge --verbatim --gcov_version 2 -o clone.gcov clone");
  EXPECT_THAT(compiled("--text clone.gcov"), HasSubstr("i32 11, i32 91"));
  EXPECT_THAT(compiled("--text --verbatim clone.gcov"),
              Not(HasSubstr("branch_weights")));
}

TEST_F(LlvmCommandTest, TheOutputHasTheInputsFormatUnlessTheyMix) {
  Output(
      "afdo_merge --format=binary -o a.raw a; afdo_merge --binary -o b.raw b\n"
      "afdo_merge --binary -o sum.raw a b; afdo_merge --extbinary -o sum.ext "
      "a b");
  const auto merged = [&](absl::string_view arguments) {
    EXPECT_EQ(Warnings(arguments), "");
    return Read("out");
  };
  EXPECT_EQ(merged("a b"), sum_);
  EXPECT_EQ(merged("--is_llvm b a"), sum_);
  EXPECT_EQ(merged("a.raw b.raw"), Read("sum.raw"));
  EXPECT_EQ(merged("a.raw b"), Read("sum.ext"));
  EXPECT_THAT(Warnings("--text --use-md5 a"),
              HasSubstr("--use-md5 is ignored"));
  Write("attributes", "f:1:1\n !Attributes: 1\n");
  EXPECT_THAT(Warnings("--binary attributes"),
              HasSubstr("cannot hold attributes"));
  EXPECT_THAT(Merge("--text --binary a"), IsRefusedWith("another format"));
  EXPECT_THAT(Merge("--text --gcc 12 a"), IsRefusedWith("asks for LLVM text"));
}

TEST_F(LlvmCommandTest, NamesAndTheirHashesMerge) {
  PeerEncode("a", "--use-md5");
  PeerEncode("contexts.txt", "--use-md5");
  EXPECT_EQ(Text("a.ext b"), sum_);
  EXPECT_EQ(Text("contexts.txt.ext contexts.txt"),
            Text("--weighted-input=2,contexts.txt"));

  // Where a hash has no name, all are hashes, whatever the grouping.
  Output("afdo_merge --use-md5 -o all a monday.txt");
  EXPECT_EQ(Warnings("monday.txt a.ext"), "");
  EXPECT_EQ(Read("out"), Read("all"));
  EXPECT_THAT(Warnings("--text a.ext"), HasSubstr("written as numbers"));
  EXPECT_EQ(Text("out b"), sum_);
  EXPECT_THAT(Merge("--format=gcov a.ext"), IsRefusedWith("MD5"));

  Write("unique", "f.__uniq.1:1:1\n");
  Output("afdo_merge --use-md5 -o once unique; afdo_merge -o twice once");
  EXPECT_THAT(Flags("twice"), HasSubstr("md5,uniq"));
}

TEST_F(LlvmCommandTest, RefusesWhatCannotBeAdded) {
  Write("flat_contexts", "[f]:1:1\n");
  Write("rebuilt",
        "main:1:1\n 2: parse:1\n  !CFGChecksum: 9\n"
        " !CFGChecksum: 77\n");
  Write("gcc", Gcov("f\n 1: 1"));
  EXPECT_THAT(Merge("a probes.txt"),
              IsRefusedWith("probes.txt is probe-based and a is line-based"));
  EXPECT_THAT(
      Merge("a flat_contexts"),
      IsRefusedWith("flat_contexts is context-sensitive and a is flat"));
  EXPECT_THAT(Merge("probes.txt rebuilt"),
              IsRefusedWith("function main: pseudo-probe checksums 5 and 9"));
  EXPECT_THAT(Merge("a gcc"), IsRefusedWith("with --format"));
  EXPECT_THAT(Merge("--format=gcov probes.txt"),
              IsRefusedWith("probes.txt: a probe-based profile"));
  EXPECT_THAT(Merge("--binary flat_contexts"),
              IsRefusedWith("cannot hold a context-sensitive"));
  EXPECT_FALSE(Exists("out"));
}

TEST_F(LlvmCommandTest, ADamagedInputAddsNothing) {
  Write("list", "never\n");
  PeerEncode("monday.txt",
             "--profile-isfs --gen-partial-profile --prof-sym-list=list");
  // The last body now claims a callsite.
  std::string damaged = Read("monday.txt.ext");
  damaged[damaged.rfind("never") - 1] = 1;
  Write("damaged", damaged);
  Write("cut", Read("probes.txt") + "parse:\n");
  EXPECT_THAT(Merge("damaged"), IsRefusedWith("in the function section"));
  Output(
      "afdo_merge --extbinary -o clean a b\n"
      "afdo_merge --extbinary --failure-mode=all -o out a damaged cut b");
  EXPECT_EQ(Read("out"), Read("clean"));
}

TEST_F(LlvmCommandTest, ConvertsGccProfiles) {
  Write("gcc", Gcov("f@a.c head=1 time=9\n 1.2: 10 g:7\n 2: g\n  1: 20\n"
                    "f@b.c\n 1.2: 1"));
  EXPECT_THAT(Warnings("--text gcc b"),
              AllOf(HasSubstr("cannot hold source files"),
                    HasSubstr("cannot hold timestamps"),
                    HasSubstr("kept GCC's discriminator in 2 records")));
  EXPECT_EQ(Read("out"),
            "f:32:2\n 1: 1\n 1.2: 11 g:7\n 2: g:20\n  1: 20\ng:5:5\n 1: 5\n");
  EXPECT_EQ(Warnings("--gcc 15 gcc"), "");
}

TEST_F(LlvmCommandTest, ConvertsToGccByBaseDiscriminator) {
  Write("copies",
        "f.__uniq.5:99:1\n 1.1: 1\n 1.257: 2\n 1.65537: 4\n"
        " 2.16384: g:8\n  1: 8\n 2: g:16\n  1: 16\n");
  Output("afdo_merge --profile-isfs --extbinary -o marked copies");
  // Only LLVM's 257 is a copy of 1.
  Write("gcc", Gcov("f\n 1.257: 32", Format::kGcov2));
  EXPECT_THAT(Warnings("--format=gcov marked gcc"),
              AllOf(HasSubstr("flow-sensitive discriminators; added 3 records"),
                    HasSubstr("stored totals"), HasSubstr(".__uniq.")));
  EXPECT_EQ(Load(Path("out")),
            Outline("f head=1\n 1.1: 7\n 1.257: 32\n 2: g\n  1: 24"));
  EXPECT_EQ(Read("out")[4], 2);

  EXPECT_THAT(Warnings("--gcov_version 1 copies"),
              HasSubstr("added 3 records to"));
  EXPECT_EQ(Load(Path("out")), Outline("f head=1\n 1.1: 7\n 2: g\n  1: 24"));

  Write("calls", "[f:1 @ g]:2:2\n 1: 2\n[g]:1:1\n 1: 1\n");
  EXPECT_THAT(Warnings("--format=gcov calls"), HasSubstr("calling contexts"));
  EXPECT_EQ(Load(Path("out")), Outline("g head=3\n 1: 3"));
}

TEST_F(LlvmCommandTest, RawBinarysSummaryCountsDuplicatesOnce) {
  Write("nested",
        "g:30:3\n 1: 30\nf:15:1\n 1: 5\n 2: g:10\n  1: 10\n  !Attributes: 4\n");
  EXPECT_THAT(Warnings("--binary nested"), HasSubstr("cannot hold attributes"));
  EXPECT_THAT(PeerView("out", false), HasSubstr("Total count: 35\n"));
}

TEST_F(LlvmCommandTest, VirtualTableCountsFollowTheirBodies) {
  Write("v",
        "f:9:1\n 1: 4 g:4\n 2: h:5\n  1: 5\n  1: vtables A:2\n 1: vtables A:3 "
        "B:1\n");
  Write("renames", "B A\n");
  EXPECT_EQ(Text("v --weighted-input=2,v b --function '^f$'"),
            "f:28:4\n 1: 13 g:12\n 2: h:15\n  1: 15\n  1: vtables A:6\n 1: "
            "vtables A:9 B:3\n");
  EXPECT_EQ(
      Text("v --flatten --rename-file renames"),
      "h:5:5\n 1: 5\n 1: vtables A:2\nf:4:1\n 1: 4 g:4\n 1: vtables A:4\n");
  Output("afdo_merge --use-md5 --extbinary-write-vtable-type-prof -o hashed v");
  EXPECT_EQ(Text("hashed v"), Text("v v"));

  Write("without", "f:9:1\n 1: 4 g:4\n 2: h:5\n  1: 5\n");
  for (const std::string format : {"binary", "gcov"}) {
    EXPECT_THAT(Warnings("v --format " + format),
                HasSubstr("cannot hold virtual table counts"));
    Output("afdo_merge -o - without --format " + format + " | cmp - out");
  }
}

TEST_F(LlvmCommandTest, LlvmReadsWhatANegativeLineBecomes) {
  Write("calls", "[f:-3 @ g]:2:1\n 1: 2\n[f:65533 @ g]:1:1\n 1: 1\n");
  Output("afdo_merge -o text calls");
  EXPECT_EQ(PeerView("text", false), PeerView("calls", false));
  EXPECT_THAT(Warnings("--extbinary calls"), HasSubstr("kept its low 16 bits"));
  EXPECT_THAT(PeerView("out", false), HasSubstr("[f:65533 @ g]:3:2\n"));
}

TEST_F(LlvmCommandTest, WritesASplitLayout) {
  Output("afdo_merge --split_layout -o out a b");
  EXPECT_EQ(Output("llvm-profdata merge --sample --text -o - out"), sum_);
  EXPECT_THAT(
      Flags("out"),
      HasSubstr("FuncOffsetTableSection: {}\nLBRProfileSection: {}\n"
                "FuncOffsetTableSection: {flat}\nLBRProfileSection: {flat}\n"));
  EXPECT_THAT(Warnings("--split-layout --text a"), HasSubstr("is ignored"));
  EXPECT_THAT(Merge("--split-layout contexts.txt"),
              IsRefusedWith("cannot have a split layout"));
}

TEST_F(LlvmCommandTest, FlatteningDoesNotAddADuplicateToItsBase) {
  Write("nested",
        "f:8:1\n 1: 3\n 2: g:5\n  1: 5\n  !Attributes: 4\ng:7:7\n 1: 7\n");
  EXPECT_EQ(Text("nested --flatten"), "g:7:7\n 1: 7\nf:3:1\n 1: 3\n");
  EXPECT_EQ(Text("nested --flatten --no-function g"),
            "g:5:5\n 1: 5\nf:3:1\n 1: 3\n");
}

TEST_F(LlvmCommandTest, FlatteningKeepsNamesakesApart) {
  const std::string flat =
      "init:50:20\n 1: 20\n 2: 30\n !CFGChecksum: 22\n"
      "init.checksum.11:7:7\n 1: 7\n !CFGChecksum: 11\n"
      "f:1:1\n 1: 1\n !CFGChecksum: 1\n";
  Write(
      "nested",
      "init:2:2\n 1: 2\n !CFGChecksum: 11\n"
      "f:56:1\n 1: 1\n 2: init:5\n  1: 5\n  !CFGChecksum: 11\n"
      " 3: init:50\n  1: 20\n  2: 30\n  !CFGChecksum: 22\n !CFGChecksum: 1\n");
  Write("calls",
        "[init]:2:2\n 1: 2\n !CFGChecksum: 11\n"
        "[f]:1:1\n 1: 1\n !CFGChecksum: 1\n"
        "[f:2 @ init]:5:5\n 1: 5\n !CFGChecksum: 11\n"
        "[f:3 @ init]:50:20\n 1: 20\n 2: 30\n !CFGChecksum: 22\n");
  EXPECT_EQ(Text("nested --flatten"), flat);
  EXPECT_EQ(Text("calls --flatten"), flat);
}

TEST_F(LlvmCommandTest, WeightsAndShapingApply) {
  EXPECT_EQ(Text("--weighted-input=0.5,a --flatten"),
            "g:10:10\n 1: 10\nf:5:1\n 1: 5 g:4\n");

  Write("calls", "[f:1 @ g]:2:2\n 1: 2\n[g]:1:1\n 1: 1\n[f]:1:1\n");
  Write("renames", "f h\n");
  EXPECT_EQ(Text("calls --flatten"), "g:3:3\n 1: 3\nf:1:1\n");
  EXPECT_EQ(Text("calls --function '^f$'"), "[f]:1:1\n");
  EXPECT_EQ(Text("calls --rename-file renames --top-functions 1"),
            "[h:1 @ g]:2:2\n 1: 2\n");

  PeerEncode("b", "--use-md5");
  EXPECT_EQ(Text("b.ext --no-function '^g$' --rename-file renames"),
            "h:1:1\n 1: 1\n");
  Output("afdo_merge --use-md5 --top-functions 1 -o hottest a b");
  Output(absl::StrCat("afdo_merge --use-md5 -o out a b --output-size-limit ",
                      Read("hottest").size()));
  EXPECT_EQ(Read("out"), Read("hottest"));
}

}  // namespace
}  // namespace afdo
