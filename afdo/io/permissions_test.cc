#include <grp.h>
#include <unistd.h>

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "afdo/base/status_macros.h"
#include "afdo/io/output_file.h"
#include "afdo/io/output_tree.h"
#include "afdo/testing/sandbox.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

absl::Status ReplaceFile(const std::string& path) {
  AFDO_ASSIGN_OR_RETURN(const auto file, OutputFile::Create(path));
  AFDO_RETURN_IF_ERROR(file->Write("new"));
  return file->Commit();
}

absl::Status ReplaceTree(const std::string& path,
                         const std::vector<std::string>& files) {
  AFDO_ASSIGN_OR_RETURN(const auto tree, OutputTree::Create(path, files));
  for (size_t i = 0; i < files.size(); ++i)
    AFDO_RETURN_IF_ERROR(tree->Write(i, "new"));
  return tree->Commit();
}

class PermissionsTest : public SandboxTest {
 protected:
  void SetUp() override {
    if (Run("touch probe; setfacl -m u:$UID:r probe")
            .err.find("not supported") != std::string::npos) {
      GTEST_SKIP() << "the file system has no ACLs";
    }
  }

  std::string Output(absl::string_view script) const {
    const RunResult result = Run(absl::StrCat("set -e; ", script));
    EXPECT_THAT(result, Succeeds());
    return result.out;
  }

  // Owners, modes and ACLs.
  std::string Access(absl::string_view paths) const {
    return Output(absl::StrCat("getfacl -n ", paths));
  }
};

TEST_F(PermissionsTest, AFileKeepsItsAcl) {
  Output("touch out; setfacl --set u::rw,u:$UID:rw,g::-,o::- out");
  const std::string before = Access("out");
  ASSERT_OK(ReplaceFile(Path("out")));
  EXPECT_EQ(Access("out"), before);
  EXPECT_EQ(Read("out"), "new");
}

TEST_F(PermissionsTest, OnlyANewFileInheritsAnAcl) {
  Output("touch out; chmod 640 out; setfacl -dm u:$UID:rw .; touch touched");
  const std::string before = Access("out");
  ASSERT_OK(ReplaceFile(Path("out")));
  ASSERT_OK(ReplaceFile(Path("new")));
  EXPECT_EQ(Access("out"), before);
  EXPECT_EQ(Access("-c new"), Access("-c touched"));
}

TEST_F(PermissionsTest, ATreeKeepsEveryAcl) {
  // Another file keeps the tree from being swapped as a whole.
  for (const char* other : {"", "t/other"}) {
    Output(absl::StrCat(
        "rm -rf t; mkdir -p t/{own,none}; touch t/{own,none}/f ", other, R"(
      setfacl -m u:$UID:rwx,g::- t t/own/f; setfacl -dm u:$UID:r t
      setfacl -dm u:$UID:w,o::- t/own; chmod g+s t/own)"));
    const char* const old = "t t/own t/none t/own/f t/none/f";
    const std::string before = Access(old);
    ASSERT_OK(ReplaceTree(
        Path("t"), {"own/f", "none/f", "own/new", "none/new", "new/new"}));
    EXPECT_EQ(Access(old), before);
    Output("mkdir t/made; touch t/{own,none,made}/made");
    EXPECT_EQ(Access("-c t/new t/{own,none,new}/new"),
              Access("-c t/made t/{own,none,made}/made"));
  }
}

// The user is 1001, in the groups 1001 and 2000.
class OwnersTest : public PermissionsTest {
 protected:
  void SetUp() override {
    PermissionsTest::SetUp();
    if (Run("chown 1001:1001 . probe").status != 0)
      GTEST_SKIP() << "needs root";
  }

  template <typename Action>
  void AsUser(Action action) const {
    const auto run = [&] {
      const gid_t team = 2000;
      // The directories above may be closed to the user.
      const bool ready = chroot(Path("").c_str()) == 0 && chdir("/") == 0 &&
                         setgroups(1, &team) == 0 && setgid(1001) == 0 &&
                         setuid(1001) == 0;
      std::_Exit(ready && action().ok() ? 0 : 1);
    };
    EXPECT_EXIT(run(), ::testing::ExitedWithCode(0), "");
  }
};

TEST_F(OwnersTest, RootKeepsOwnerAndGroup) {
  Output("mkdir t; touch out t/f; chown -R 1002:3000 out t; chmod 2750 t");
  const std::string before = Access("out t t/f");
  ASSERT_OK(ReplaceFile(Path("out")));
  ASSERT_OK(ReplaceTree(Path("t"), {"f"}));
  EXPECT_EQ(Access("out t t/f"), before);
}

TEST_F(OwnersTest, NobodyGainsAccessUnderAnotherGroup) {
  struct Case {
    const char* owners;
    const char* acl;
    const char* expected;
  };
  for (const Case& test : {
           Case{"1002:2000", "u::rw,g::rw,o::-",
                "1001:2000 user::rw- group::rw- other::---"},
           Case{"1001:3000", "u::rw,g::rw,o::r",
                "1001:1001 user::rw- group::r-- other::r--"},
           Case{"1001:3000", "u::rw,g::-,o::r",
                "1001:1001 user::rw- group::--- other::---"},
           Case{"1002:3000", "u::rw,u:1001:rw,g::r,o::-",
                "1001:1001 user::rw- user:1001:rw- group::--- mask::rw- "
                "other::---"},
           Case{"1001:3000", "u::rw,g::r,g:4000:-,o::r",
                "1001:1001 user::rw- group::--- group:4000:--- mask::r-- "
                "other::r--"},
           Case{"1001:3000", "u::rw,g::rw,m::r,o::rw",
                "1001:1001 user::rw- group::r-- mask::r-- other::r--"},
       }) {
    Output(absl::StrCat("touch out; chown ", test.owners,
                        " out; setfacl --set ", test.acl, " out"));
    AsUser([] { return ReplaceFile("out"); });
    EXPECT_EQ(Output("echo -n $(stat -c %u:%g out; getfacl -cnE out)"),
              test.expected);
  }
}

TEST_F(OwnersTest, DirectoriesThatCannotBeCopiedStay) {
  Output(R"(mkdir -p t/d; touch t/d/f; chown -R 1002:3000 t; chmod 2770 t t/d
            setfacl -Rm u:1001:rwX t; setfacl -dm g::rwx,o::- t/d)");
  const std::string before = Access("t t/d");
  AsUser([] { return ReplaceTree("t", {"d/f", "d/new"}); });
  EXPECT_EQ(Access("t t/d"), before);
  EXPECT_EQ(Read("t/d/f"), "new");
  EXPECT_EQ(Output("stat -c %g t/d/new; getfacl -c t/d/new | grep ^group"),
            "1001\ngroup::---\n");
}

}  // namespace
}  // namespace afdo
