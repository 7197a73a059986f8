// Opens the HTML reports of afdo_show and afdo_diff in headless Chromium.

#include <unistd.h>

#include <random>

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
  const set = (selector, value, event) => {
    all(selector)[0].value = value;
    all(selector)[0].dispatchEvent(new Event(event));
  };
  const search = (text) => set('#search', text, 'input');
  const press = (key) =>
    document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
  const wentBack = () => new Promise((done) => addEventListener('popstate', done, {once: true}));
  const tableNames = () => texts('#functions td > .name');
  // The browser prints the page once it has loaded, which an open frame delays.
  const delay = document.body.appendChild(document.createElement('iframe')).contentDocument;
  delay.open();
  const said = [];
  const say = (x) => said.push(x);
  const finish = () => {
    document.head.remove();
    for (const node of [...document.body.childNodes]) node.tagName === 'IFRAME' || node.remove();
    document.body.prepend(`\n${said.join('\n')}\n`);
    delay.close();
  };
)";

class PageTest : public SandboxTest {
 protected:
  std::string Browse(absl::string_view command, absl::string_view steps) {
    EXPECT_THAT(Run(absl::StrCat(command, " --html page.html")), Succeeds());
    Write("driven.html",
          absl::StrCat(Read("page.html"), "<script>{", kDriver,
                       "drawn.then(async () => {", steps,
                       "}).catch(say).then(finish); }</script>"));
    const RunResult result = Run(absl::StrCat(
        "HOME=$PWD TMPDIR=/tmp timeout 120 chromium --headless --disable-gpu "
        "--disable-quic --no-first-run "
        "--disable-background-networking --disable-component-update "
        "--disable-sync "
        "--user-data-dir=$PWD/browser --window-size=1200,900 ",
        geteuid() == 0 ? "--no-sandbox" : "",
        " --dump-dom file://$PWD/driven.html | sed '1,/<body/d; $d'"));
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
      all('.name').find((name) => name.textContent.includes('<img src=x onerror')).click();
      say(document.title + all('img').length + texts('#whole').includes('</scr' + 'ipt><img'));
      all('#reset')[0].click();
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
      say(tableNames().slice(0, 4));
      say([1 / 32, 3 / 32, -1 / 32].map(percent));)"),
            "p0true\n3\n50\n100 60\n50.00%, 500 samples: main\n50\n"
            "leaf|leaf Matches: 40.00% leaf\nmain\nmain\nmain\n"
            "3.12%,9.38%,-3.12%\n");
  EXPECT_THAT(Read("page.html"),
              HasSubstr("Redistribution and use in source and binary forms"));
}

TEST_F(PageTest, ZoomsByKeyboardAndFromTheTableAndBack) {
  Write("p", "a:1:1\n 1: 60\nb:1:1\n 1: 30\n 2: c:1\n  1: 10\n");
  EXPECT_EQ(Browse("afdo_show p", R"(
      all('.frame[tabindex="0"]')[0].focus();
      ['ArrowDown', 'ArrowRight', 'Enter', 'ArrowDown'].forEach(press);
      say(document.activeElement.textContent + ' ' + percentWide('c'));
      press(' ');
      say(percentWide('c') + ' ' + all('.frame[tabindex="0"]').length);
      press('Escape');
      await wentBack();
      say(percentWide('c'));
      history.back();
      await wentBack();
      say(percentWide('c'));
      named('.name', 'c').click();
      say(document.activeElement.textContent + ' ' + percentWide('c'));)"),
            "c 25\n100 1\n25\n10\nc 100\n");
}

TEST_F(PageTest, SearchesWholeNamesAsTheCommandLineDoes) {
  // Over 1,000 bytes once demangled, and all but alike.
  const auto name = [](int id) {
    return absl::StrCat("_ZN5TableI601", std::string(600, 'T'), id,
                        "S0_E7emplaceEv");
  };
  for (const int count : {10, 110}) {
    Write(absl::StrCat(count),
          absl::StrCat("main:1:1\n 1: 60\n 2: ", name(1), ":1\n  1: ", count,
                       "\n  2: ", name(2), ":1\n   1: 10\n", name(2),
                       ":1:1\n 1: 20\n"));
  }
  for (const char* text : {"::EMPLACE()", "7emplaceEv"}) {
    EXPECT_THAT(
        Run(absl::StrCat("afdo_diff 10 110 --share-of '", text, "'")).out,
        HasSubstr("40.00% before and 70.00% after"));
  }
  EXPECT_THAT(Run("afdo_show 10 --share-of emplace").out,
              HasSubstr("Matching:        40.00% is in"));
  EXPECT_EQ(Browse("afdo_diff 10 110", R"(
      for (const text of ['::EMPLACE()', ' 7emplaceEv ']) {
        search(text);
        say(texts('#matches'));
      }
      say(texts('.match'));
      say(new Set(tableNames().split('|')).size + ' ' + tableNames().length);
      say(texts('#functions tbody tr:first-child td:not(:last-child)') + texts('.mark'));
      all('.name')[0].click();
      say(all('#whole dd').map(({textContent}) => textContent.length));)"),
            "Matches: 40.00% before, 70.00% after\n"
            "Matches: 40.00% before, 70.00% after\n"
            "emplace in Table|emplace in Table|emplace in Table\n2 59\n"
            "+40.00%|20.00%|60.00%|+45.00%only inlined\n1222,628\n");
}

TEST_F(PageTest, MarksAndFiltersNewGoneAndRenamed) {
  const std::string body = ":1:1\n 1: 30\n 2: 10\n 4: 6\n 7: 4\n";
  Write("a", "left:1:1\n 1: 25\nsame:1:1\n 1: 25\nparse" + body);
  Write("b", "came:1:1\n 9: 25\nsame:1:1\n 1: 25\nread" + body);
  EXPECT_EQ(Browse("afdo_diff --min-overlap 0.1 a b", R"(
      const warmth = (text) => {
        const {r, b} = d3.rgb(named('.frame', text).style.backgroundColor);
        return Math.trunc((r - b) / 100);
      };
      say(['− left', 'same', '+ came'].map(warmth));
      for (const mark of ['new', 'gone', 'renamed']) {
        set('#only', mark, 'change');
        say(texts('#functions td'));
      }
      say(texts('#legend span'));
      say(texts('#verdict').slice(0, 7));)"),
            "-1,0,1\n+25.00%|0.00%|25.00%|+25.00%|camenew\n"
            "-25.00%|25.00%|0.00%|-25.00%|leftgone\n"
            "+0.00%|50.00%|50.00%|+0.00%|readrenamedwas parse\n"
            "Gained share|Lost share|The same|Renamed|Matches the search\n"
            "Passed:\n");
}

TEST_F(PageTest, AnOutlierOfCountersHasNoAfterAndNoInlining) {
  Write("a", ":ir\nf\n1\n1\n3\n");
  Write("b", ":ir\nf\n1\n1\n2\ng\n1\n1\n1\n");
  EXPECT_EQ(Browse("afdo_diff a a b", R"(
      say(/before|after|inline|own lines/i.test(document.body.innerText));
      say(texts('#inputs tr:first-child td'));
      say(all('#summary dd')[0].firstChild.textContent);
      say(texts('#functions th') + ' ' + texts('.mark'));)"),
            "false\n0.6666|0.6666|-|33.33%|b\n"
            "0.6666 by function, 0.6666 by position\n"
            "Change|Others|Outlier|Function only in outlier\n");
}

// Chromium makes no window so narrow, so a copy of the page goes into a frame.
TEST_F(PageTest, FitsAPhone) {
  Write("p", absl::StrCat(std::string(300, 'f'), ":1:1\n 1: 123456789012\n"));
  EXPECT_EQ(Browse("afdo_show p", R"(
      const frame = document.createElement('iframe');
      frame.style = 'width: 390px; height: 800px; border: 0';
      frame.srcdoc = document.head.outerHTML + document.body.outerHTML.split('<script id=')[0];
      await new Promise((done) => document.body.appendChild(frame).onload = done);
      const inFrame = (selector) => frame.contentDocument.querySelector(selector);
      inFrame('#graph').replaceChildren();  // It was laid out for the window.
      say(frame.contentWindow.innerWidth);
      say(inFrame('html').scrollWidth <= 390);
      say(inFrame('#functions td:last-child').offsetWidth > 340);
      frame.remove();)"),
            "390\ntrue\ntrue\n");
}

TEST_F(PageTest, AGroupShowsHowMuchOfItMatches) {
  std::string text = "big:1:1\n 1: 9000\n";
  for (int i = 100; i < 200; ++i)
    absl::StrAppend(&text, "f", i, ":1:1\n 1: 1\n");
  Write("p", text);
  EXPECT_EQ(Browse("afdo_show p", R"(
      search('f150');
      const [group] = all('.match');
      say(Math.round(parseFloat(group.style.getPropertyValue('--matched'))));
      say(group.title);
      group.click();
      say(all('.match').map(({title}) => title));)"),
            "1\n1.10%, 100 samples: 100 narrow, of which 1.00% matches\n"
            "0.01%, 1 samples: f150\n");
}

TEST_F(PageTest, AHugeProfileIsGroupedAndThePageSaysSo) {
  std::mt19937 random(1);
  std::string text;
  for (int i = 1; i <= 1'000; ++i) {
    std::string name(5'000, ' ');  // It will not compress.
    for (char& letter : name) letter = static_cast<char>('A' + random() % 58);
    absl::StrAppend(&text, "f", name, ":1:1\n 1: ", i, "\n");
  }
  Write("p", text);
  EXPECT_EQ(Browse("afdo_show p", R"(
      say(texts('#graph-note').includes('too cold to see'));
      say(texts('#count').includes('colder functions are not on this page'));
      say(d3.sum(data.nodes.slice(1), (node) => node[2]));
      search('f');
      say(/^Matches: [0-9.]+%, and up to [0-9.]+% more/.test(texts('#matches')));)"),
            "true\ntrue\n500500\ntrue\n");
  EXPECT_LT(Read("page.html").size(), 5'000'000);
}

}  // namespace
}  // namespace afdo
