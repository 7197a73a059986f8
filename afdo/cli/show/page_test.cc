// Opens the HTML reports of afdo_show and afdo_diff in headless Chromium.

#include <unistd.h>

#include "absl/strings/str_cat.h"
#include "afdo/testing/naive_gcov.h"
#include "afdo/testing/sandbox.h"

namespace afdo {
namespace {

using ::testing::HasSubstr;

constexpr char kHostileName[] =
    "</script><img src=x onerror=document.title='run'><!--@DATA@";

// What the steps of a test can use. Each say() is a line of the result.
constexpr absl::string_view kDriver = R"(
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent).join('|');
  const named = (selector, text) => all(selector).find((node) => node.textContent === text);
  const percentWide = (text) =>
    Math.round(100 * named('.frame', text).offsetWidth / all('#graph')[0].offsetWidth);
  const search = (text) => {
    all('#search')[0].value = text;
    all('#search')[0].dispatchEvent(new Event('input'));
  };
  const tableNames = () => texts('#functions td:last-child');
)";

class PageTest : public SandboxTest {
 protected:
  std::string Browse(absl::string_view command, absl::string_view steps) {
    EXPECT_THAT(Run(absl::StrCat(command, " --html page.html")), Succeeds());
    Write("driven.html",
          absl::StrCat(
              Read("page.html"),
              "<script>{ const said = []; const say = (x) => said.push(x);",
              kDriver, "try {", steps, "} catch (error) { say(error); }",
              "document.documentElement.textContent = '\\n' + said.join('\\n') "
              "+ '\\n'; }</script>"));
    const RunResult result = Run(absl::StrCat(
        "HOME=$PWD TMPDIR=/tmp timeout 120 chromium --headless --disable-gpu "
        "--disable-quic --no-first-run "
        "--disable-background-networking --disable-component-update "
        "--disable-sync "
        "--user-data-dir=$PWD/browser --window-size=1200,900 ",
        geteuid() == 0 ? "--no-sandbox" : "",
        " --dump-dom file://$PWD/driven.html | sed '1,/<html/d; $d'"));
    EXPECT_NE(result.out, "") << result;
    return result.out;
  }
};

TEST_F(PageTest, ZoomsSearchesSortsAndKeepsNamesAsText) {
  NaiveProfile profile = Outline(
      "main\n  1: 200\n  2: leaf\n    1: 100\n  3: leaf\n    1: 200\nleaf\n  "
      "1: 100\n");
  profile.functions[{kHostileName, ""}].positions[0].count = 400;
  Write("p", EncodeGcov(profile));
  EXPECT_EQ(Browse("afdo_show p", R"(
      say(document.title + all('img').length);
      say(texts('.frame').includes('<img src=x onerror') && tableNames().includes('<img src=x'));
      say(all('#curve circle').length);
      say(percentWide('main'));
      named('.frame', 'main').click();
      say(percentWide('main') + ' ' + percentWide('leaf'));
      say(texts('#detail'));
      all('#reset')[0].click();
      say(percentWide('main'));
      search('LEA');
      say(texts('.match') + ' ' + texts('#matches') + ' ' + tableNames());
      search('a');
      say(tableNames().slice(0, 4));
      named('th button', 'Own lines').click();
      say(tableNames().slice(-4));
      named('th button', 'Own lines').click();
      say(tableNames().slice(0, 4));)"),
            "p0\ntrue\n3\n50\n100 60\n50.00%, 500 samples: main\n50\n"
            "leaf|leaf 40.00% matches leaf\nmain\nmain\nmain\n");
  EXPECT_THAT(Read("page.html"),
              HasSubstr("Redistribution and use in source and binary forms"));
}

TEST_F(PageTest, ADiffIsColouredByChange) {
  Write("a", Gcov("gone\n  1: 50\nsame\n  1: 50\n"));
  Write("b", Gcov("new\n  1: 5\nsame\n  1: 5\n"));
  EXPECT_EQ(Browse("afdo_diff a a b", R"(
      const warmth = (text) => {
        const {r, b} = d3.rgb(named('.frame', text).style.background);
        return Math.trunc((r - b) / 100);
      };
      say(['gone', 'same', 'new'].map(warmth));
      say(['gone', 'same', 'new'].map(percentWide));
      say(texts('#functions td:first-child') + ' ' + tableNames());
      say(texts('#inputs tr:first-child td'));)"),
            "-1,0,1\n25,50,25\n+50.00%|+0.00%|-50.00% "
            "new|same|gone\n0.5000|0.5000|4.76%|b\n");
}

TEST_F(PageTest, AHugeProfileIsGroupedAndThePageSaysSo) {
  std::string text;
  for (int i = 1; i <= 20'000; ++i)
    absl::StrAppend(&text, "f", i, std::string(i % 2 * 600, '<'),
                    ":1:1\n 1: ", i, "\n");
  Write("p", text);
  EXPECT_EQ(Browse("afdo_show p", R"(
      say(texts('#graph-note').includes('too cold to see'));
      say(texts('#functions .note').includes('colder functions are not on this page'));
      say(d3.sum(data.nodes.slice(1), (node) => node[2]));
      say(/narrow.*colder|colder.*narrow/.test(texts('.frame')));
      all('.frame').find((frame) => frame.textContent.endsWith('narrow')).click();
      all('.frame').find((frame) => frame.textContent.endsWith('narrow')).click();
      say(all('.frame').some((frame) => frame.title.endsWith(': f20000')));)"),
            "true\ntrue\n200010000\ntrue\ntrue\n");
  EXPECT_LT(Read("page.html").size(), 5'000'000);
}

}  // namespace
}  // namespace afdo
