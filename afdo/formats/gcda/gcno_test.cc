#include "absl/strings/str_cat.h"
#include "afdo/formats/gcda/gcno_reader.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

std::string Seed(absl::string_view name) {
  return Unwrap(ReadFile(absl::StrCat("tools/fuzz/corpus/gcno/", name)));
}

absl::StatusOr<ObjectNotes> Parse(const std::string& bytes) {
  Input input = Input::FromBytes("in", bytes);
  return ReadGcno(input);
}

TEST(GcnoTest, ReadsEachLayout) {
  const std::pair<const char*, const char*> cases[] = {
      {"gcc7", "GCC 7.5"},
      {"gcc8", "GCC 8.5"},
      {"gcc11", "GCC 11.4"},
      {"gcc16", "GCC 16.2"},
      {"clang14", "Clang (as GCC 4.8)"},
      {"clang-as-gcc11", "Clang (as GCC 11.1)"}};
  for (const auto& [seed, compiler] : cases) {
    SCOPED_TRACE(seed);
    const ObjectNotes notes = Unwrap(Parse(Seed(seed)));
    EXPECT_EQ(notes.header.Compiler(), compiler);
    ASSERT_EQ(notes.functions.size(), 2);
    const FunctionNotes& main = notes.functions[0];
    const FunctionNotes& twice = notes.functions[1];
    EXPECT_EQ(main.name, "main");
    EXPECT_EQ(main.IsPublic(), !notes.header.from_clang);
    EXPECT_EQ(twice.name, "twice");
    EXPECT_FALSE(twice.IsPublic());
    EXPECT_EQ(twice.source, notes.header.from_clang ? "seed.c" : "<stdin>");
    EXPECT_EQ(twice.line, 2);
    EXPECT_EQ(twice.counted_arcs, 3);
  }
}

TEST(GcnoTest, NamesThePlaceAndCauseOfDamage) {
  const std::string good = Seed("gcc11");
  const size_t blocks = good.find(std::string("\0\0\x41\x01", 4));
  const auto changed = [&](size_t at, char byte) {
    std::string bytes = good;
    bytes[at] = byte;
    return bytes;
  };
  const std::pair<std::string, const char*> cases[] = {
      {"adcg*41B", "in: byte 0: not a .gcno file"},
      {"oncg*204....", "the notes of GCC 4.2 are too old"},
      {good.substr(0, 50), "truncated: the file ends in a function"},
      {changed(blocks + 11, 0x7f), "blocks cannot fit in the file"},
      {changed(blocks + 8, 2), "an arc has block 2, but its function has only"},
      {changed(blocks + 4, 0), "past the end of its record"}};
  for (const auto& [bytes, message] : cases)
    EXPECT_THAT(Parse(bytes), FailsWith(message));
}

}  // namespace
}  // namespace afdo
