#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "afdo/base/demangle.h"
#include "afdo/base/json_writer.h"
#include "afdo/base/parallel.h"
#include "afdo/base/printable.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::Each;

TEST(ParallelFor, RunsEachTaskOnceAndNoTwoOnOneWorker) {
  std::vector<int> runs(1000);
  std::vector<int> by_worker(4);
  ParallelFor(runs.size(), by_worker.size(), [&](size_t index, int worker) {
    ++runs[index];
    ++by_worker.at(worker);
  });
  EXPECT_THAT(runs, Each(1));
  EXPECT_EQ(std::accumulate(by_worker.begin(), by_worker.end(), 0), 1000);
}

TEST(WithThreadPool, AnIdleThreadJoinsTheLoopInsideAnotherThreadsTask) {
  for (const size_t busy : {0, 1}) {
    // Each inner task waits for the other, so one thread would never finish.
    std::atomic<int> started = 0;
    ParallelFor(2, 2, [&](size_t outer, int) {
      ParallelFor(outer == busy ? 2 : 0, 2, [&](size_t, int) {
        for (++started; started < 2;) std::this_thread::yield();
      });
    });
    EXPECT_EQ(started, 2);
  }
}

TEST(PoolJobs, IsThePoolsSizeInAnyTaskAndOneOutside) {
  std::vector<int> found(100);
  ParallelFor(found.size(), 3, [&](size_t i, int) { found[i] = PoolJobs(); });
  EXPECT_THAT(found, Each(3));
  EXPECT_EQ(PoolJobs(), 1);
}

TEST(RunTogether, TakesTurnsOnOneThreadAndOverlapsOnTwo) {
  std::string order;
  RunTogether(1, [&] { order += "a"; }, [&] { order += "b"; });
  EXPECT_EQ(order, "ab");
  std::atomic<int> started = 0;
  const auto meet = [&] {
    for (++started; started < 2;) std::this_thread::yield();
  };
  RunTogether(2, meet, meet);
  EXPECT_EQ(started, 2);
}

TEST(WithThreadPool, NestedLoopsShareItsThreads) {
  std::atomic<int> running = 0;
  std::atomic<int> done = 0;
  const auto inner = [&](size_t, int) {
    EXPECT_LE(++running, 3);
    std::this_thread::yield();
    --running;
    ++done;
  };
  EXPECT_OK(WithThreadPool(3, [&] {
    return ParallelPipeline(
        50, 8,
        [&](size_t, int) {
          ParallelFor(20, 8, inner);
          return absl::OkStatus();
        },
        [](size_t, int) { return absl::OkStatus(); });
  }));
  EXPECT_EQ(done, 1000);
}

TEST(ParallelPipeline, AThreadThatWaitsForItsTurnJoinsTheLoopsOfAnother) {
  std::atomic<int> produced = 0;
  std::atomic<int> started = 0;
  const auto meet = [](std::atomic<int>& arrivals) {
    for (++arrivals; arrivals < 2;) std::this_thread::yield();
  };
  EXPECT_OK(ParallelPipeline(
      2, 2,
      [&](size_t, int) {
        meet(produced);
        return absl::OkStatus();
      },
      [&](size_t index, int) {
        ParallelFor(index == 0 ? 2 : 0, 2, [&](size_t, int) { meet(started); });
        return absl::OkStatus();
      }));
  EXPECT_EQ(started, 2);
}

TEST(ParallelPipeline, AnExceptionDoesNotLeaveOthersWaiting) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> arrivals = 0;
  const auto produce = [&](size_t, int) {
    for (++arrivals; arrivals < 2;) std::this_thread::yield();
    if (std::this_thread::get_id() == caller) throw std::bad_alloc();
    return absl::OkStatus();
  };
  EXPECT_THROW(ParallelPipeline(2, 2, produce,
                                [](size_t, int) { return absl::OkStatus(); })
                   .IgnoreError(),
               std::bad_alloc);
}

TEST(JsonWriter, IndentsAndEscapes) {
  std::string text;
  JsonWriter json(text, JsonWriter::kIndented);
  json.Open('{')
      .Fields("a", "\"\xff", "b", 0.5)
      .Key("c")
      .Tuple(true, -1)
      .Key("d")
      .Object()
      .Close('}');
  EXPECT_EQ(text,
            "{\n  \"a\": \"\\\"\ufffd\",\n  \"b\": 0.5,\n  \"c\": [\n    "
            "true,\n    -1\n  ],\n  \"d\": {}\n}");
}

absl::Status FailFrom40(size_t index, int /*worker*/) {
  return index < 40 ? absl::OkStatus()
                    : absl::UnknownError(absl::StrCat("task ", index));
}

TEST(TryParallelFor, ReturnsTheErrorOfTheLowestIndex) {
  for (int i = 0; i < 20; ++i)
    EXPECT_THAT(TryParallelFor(100, 8, FailFrom40), FailsWith("task 40"));
}

TEST(ParallelPipeline, ConsumesInOrderAndNothingAfterAFailure) {
  std::vector<size_t> consumed;
  EXPECT_THAT(ParallelPipeline(100, 4, FailFrom40,
                               [&](size_t index, int) {
                                 consumed.push_back(index);
                                 return absl::OkStatus();
                               }),
              FailsWith("task 40"));
  EXPECT_EQ(consumed.size(), 40);
  EXPECT_TRUE(std::ranges::is_sorted(consumed));
}

TEST(ParallelPipeline, AThreadGoesAheadByItsDepthAndOverwritesNoSlot) {
  constexpr int kDepth = 3;
  std::vector<size_t> slots(size_t{2} * kDepth);
  std::atomic<int> produced = 0;
  std::vector<size_t> consumed;
  EXPECT_OK(ParallelPipeline(
      100, 2,
      [&](size_t index, int slot) {
        while (index == 0 && produced < kDepth) std::this_thread::yield();
        slots.at(slot) = index;
        ++produced;
        return absl::OkStatus();
      },
      [&](size_t, int slot) {
        consumed.push_back(slots.at(slot));
        return absl::OkStatus();
      },
      kDepth));
  std::vector<size_t> expected(100);
  std::ranges::iota(expected, 0);
  EXPECT_EQ(consumed, expected);
}

TEST(Printable, EscapesControlsAndKeepsUtf8) {
  EXPECT_EQ(Printable("a\n\x1b[0m\x7f"), R"(a\x0a\x1b[0m\x7f)");
  EXPECT_EQ(Printable("\x9b"), R"(\x9b)");
  EXPECT_EQ(Printable("\xc2\x9b"), "\xc2\\x9b");
  EXPECT_EQ(Printable("caf\xc3\xa9 \xe2\x80\x94"), "caf\xc3\xa9 \xe2\x80\x94");
}

TEST(Demangle, LeavesOtherNamesAlone) {
  EXPECT_EQ(Demangle("_ZN1a1bEi"), "a::b(int)");
  EXPECT_EQ(Demangle("f"), "f");
  EXPECT_EQ(Demangle("_Znot mangled"), "_Znot mangled");
  const std::string deep = "_Z1f" + std::string(1 << 20, 'P') + "i";
  EXPECT_TRUE(Demangle(deep) == deep);
}

TEST(Demangle, KnowsRust) {
  EXPECT_EQ(Demangle("_RNvCs1234_5crate4leaf"), "crate::leaf");
}

TEST(Demangle, LeavesANameThatWouldFillTheMemory) {
  std::string doubling = "_Z1f1pIiiE";
  for (const char type : std::string("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    doubling += {'S', '_', 'I', 'S', type, '_', 'S', type, '_', 'E'};
  EXPECT_EQ(Demangle(doubling), doubling);
}

}  // namespace
}  // namespace afdo
