#include "afdo/analysis/function_label.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

namespace afdo {
namespace {

using ::testing::MatchesRegex;

constexpr size_t kTagSize = 8;

// Without its tag.
std::string Short(absl::string_view name, size_t size,
                  absl::string_view place = "") {
  const std::string text =
      FunctionLabel(name, name, place).Short(size + kTagSize);
  EXPECT_THAT(text, MatchesRegex(".* #[0-9a-f]{6}"));
  return text.substr(0, text.size() - kTagSize);
}

TEST(FunctionLabel, DropsWhatSaysLeastFirst) {
  constexpr absl::string_view kName =
      "std::pair<int, bool> gui::Table<std::string, long>::insert<char "
      "const*>(char const*&&, unsigned long) const";
  EXPECT_EQ(Short(kName, 90),
            "gui::Table<std::string, long>::insert<char const*>(char const*&&, "
            "unsigned long) const");
  EXPECT_EQ(Short(kName, 70),
            "gui::Table<...>::insert<...>(char const*&&, unsigned long) const");
  EXPECT_EQ(Short(kName, 40), "gui::Table<...>::insert<...>(...) const");
  EXPECT_EQ(Short(kName, 20), "gui::Table::insert");
  EXPECT_EQ(Short(kName, 15), "Table::insert");
  EXPECT_EQ(Short(kName, 8), "insert");
  EXPECT_EQ(Short("run", 12, "/a/long/way/down/main.c"), "run (main.c)");
  EXPECT_EQ(Short("[main:1 @ serve(Request):2 @ parse(int)]", 20),
            "[... @ parse(int)]");
  EXPECT_EQ(FunctionLabel("f(int)", "_Z1fi", "a.c").Short(), "f(int) (a.c)");
}

TEST(FunctionLabel, FindsTheMethod) {
  for (const auto& [name, label] :
       std::vector<std::pair<const char*, const char*>>{
           {"main", "main"},
           {"std::__1::move(int&)", "move in std"},
           {"a::B<int>::operator<(a::B<int> const&) const", "operator< in B"},
           {"O& a::operator<< <char>(O&, char)", "operator<< in a"},
           {"B::operator->() const &", "operator-> in B"},
           {"B::operator unsigned int() const", "operator unsigned int in B"},
           {"N<&X::operator<>::run()", "run in N"},
           {"enable_if<(1)<(2), void>::type a::f<int>(int)", "f in a"},
           {"decltype (g()) a::f<int>(int)", "f in a"},
           {"(anonymous namespace)::B::~B()", "~B in B"},
           {"B::name[abi:cxx11]() [clone .cold]", "name in B"},
           {"B::run(int) const::{lambda(int)#2}::operator()(int) const",
            "run {lambda#2} in B"},
           {"<alloc::vec::Vec<u8> as core::ops::Drop>::drop", "drop in Vec"},
           {"core::ptr::write::<fn(u8) -> u8>", "write in ptr"},
           {"[main:1 @ B::f(int)]", "f in B"},
           {"unpaired(", "unpaired("}})
    EXPECT_EQ(FunctionLabel(name, name, "").MethodFirst(), label);
}

TEST(FunctionLabel, DifferentFunctionsReadDifferently) {
  const std::string long_type(200, 'T');
  const auto label = [&](const char* last) {
    const std::string name = "f<" + long_type + last + ">()";
    return FunctionLabel(name, name, "");
  };
  std::vector<FunctionLabel> labels = {label("1"),
                                       label("2"),
                                       {"B::~B()", "_ZN1BD0Ev", ""},
                                       {"B::~B()", "_ZN1BD2Ev", ""},
                                       {"g()", "_Z1gv", ""},
                                       {"g()", "_Z1gv", ""}};
  FunctionLabel::TellApart(absl::MakeSpan(labels));
  EXPECT_NE(labels[0].Short(), labels[1].Short());
  EXPECT_NE(labels[2].Short(), labels[3].Short());
  EXPECT_EQ(labels[4].Short(), "g()");
}

TEST(FunctionLabel, AnyTextFitsAnySize) {
  constexpr std::array kPieces = {"<",        ">",   "(",  ")", "{lambda(", "}",
                                  "[",        "]",   "::", " ", "a",        "é",
                                  "operator", " @ ", "as", "#", "\33"};
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string name;
    for (size_t n = random() % 24; n > 0; --n)
      name += kPieces[random() % kPieces.size()];
    const FunctionLabel label(name, name, round % 2 == 0 ? "" : "src/a.cc");
    const size_t size = random() % 40;
    ASSERT_LE(label.Short(size).size(), size) << name;
    ASSERT_EQ((label.Short(size) + label.MethodFirst()).find('\33'),
              std::string::npos);
  }
}

}  // namespace
}  // namespace afdo
