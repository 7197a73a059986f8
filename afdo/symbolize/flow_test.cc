#include <random>

#include "afdo/symbolize/likeliest_flow.h"
#include "afdo/symbolize/network.h"
#include "afdo/symbolize/reconcile_calls.h"
#include "afdo/testing/status_matchers.h"

namespace afdo {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;

// Block 1 branches to 2 or 3, which join in the loop 4. Then 5 returns.
FlowGraph DiamondAndLoop() {
  return {6, {{0, 1}, {1, 2}, {1, 3}, {2, 4}, {3, 4}, {4, 4}, {4, 5}, {5, 0}}};
}

TEST(LikeliestFlow, DividesByCostAndObeysTheControlFlow) {
  const std::vector<double> flows = LikeliestFlow(
      DiamondAndLoop(),
      {{}, {1e5, 1000}, {7e4, 1000}, {9e4, 3000}, {2e6, 2000}, {0, 1}});
  EXPECT_THAT(flows, ElementsAre(DoubleNear(100, 2), DoubleNear(100, 2),
                                 DoubleNear(70, 2), DoubleNear(30, 1),
                                 DoubleNear(1000, 20), DoubleNear(100, 2)));
  EXPECT_NEAR(flows[1], flows[2] + flows[3], 1e-6);
}

TEST(LikeliestFlow, ConservesWhatEntersOnRandomGraphs) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    // A chain with jumps, each through a block of its own, so that the blocks'
    // flows tell those of all edges.
    const uint32_t length = 2 + random() % 30;
    FlowGraph graph = {length + 1};
    const auto connect = [&](uint32_t from, uint32_t to) {
      graph.edges.insert(graph.edges.end(),
                         {{from, graph.blocks}, {graph.blocks, to}});
      ++graph.blocks;
    };
    for (uint32_t block = 0; block <= length; ++block) {
      connect(block, block == length ? 0 : block + 1);
      if (block != 0 && random() % 2 == 0)
        connect(block, 1 + random() % length);
    }
    std::vector<Evidence> evidence(graph.blocks);
    for (uint32_t block = 1; block <= length; ++block)
      evidence[block] = {random() % 3 == 0 ? 1.0 * (1 << random() % 20) : 0,
                         1.0 + random() % 9};
    const std::vector<double> flows = LikeliestFlow(graph, evidence);
    std::vector<double> in(length + 1);
    std::vector<double> out(length + 1);
    for (const auto& [from, to] : graph.edges)
      from <= length ? out[from] += flows[to] : in[to] += flows[from];
    for (uint32_t block = 0; block <= length; ++block) {
      ASSERT_GT(flows[block], 0);
      ASSERT_NEAR(in[block] / flows[block], 1, 1e-3) << round;
      ASSERT_NEAR(out[block] / flows[block], 1, 1e-3) << round;
    }
  }
}

TEST(LikeliestFlow, BlocksStandAloneInAGraphThatIsTooTangled) {
  constexpr uint32_t kBlocks = 3000;
  std::mt19937 random(1);
  FlowGraph graph = {kBlocks};
  for (uint32_t block = 0; block < kBlocks; ++block) {
    graph.edges.emplace_back(block, (block + 1) % kBlocks);
    for (int i = 0; block != 0 && i < 3; ++i)
      graph.edges.emplace_back(block, 1 + random() % (kBlocks - 1));
  }
  const std::vector<double> flows =
      LikeliestFlow(graph, std::vector<Evidence>(kBlocks, {500, 8}));
  EXPECT_THAT(flows, ::testing::Each(50));
}

TEST(Network, FindsPotentials) {
  // 2 ohms beside 1 and 1 in series.
  Network network = *Network::Plan(3, {{0, 1}, {1, 2}, {0, 2}, {1, 1}});
  std::vector<double> nodes = {4, 0, -4};
  network.Solve({1, 1, 0.5, 9}, absl::MakeSpan(nodes));
  EXPECT_DOUBLE_EQ(nodes[0] - nodes[2], 4);
  EXPECT_DOUBLE_EQ(nodes[1] - nodes[2], 2);
}

TEST(FlowGraph, BlocksBeforeAndAfterOneThatRanMustHaveRun) {
  std::vector<bool> ran = {false, false, false, true, false, false};
  MarkBlocksThatMustRun(DiamondAndLoop(), ran);
  EXPECT_THAT(ran, ElementsAre(true, true, false, true, true, true));
}

TEST(ReconcileCalls, BringsEntriesAndCallsTogether) {
  const std::vector<double> factors =
      ReconcileCalls({{1000, 100}, {1000, 300}}, {{0, 1, 100}});
  EXPECT_GT(factors[0], 1);
  EXPECT_LT(factors[1], 1);
  EXPECT_LT(300 * factors[1] / (100 * factors[0]), 1.5);
}

TEST(ReconcileCalls, LeavesWhatTheCallsCannotExplain) {
  // One is mostly called through a pointer, and one is a loop whose entry has
  // no samples. The last has none at all.
  EXPECT_THAT(
      ReconcileCalls({{1000, 100}, {1000, 300}, {1000, 0.001}, {0, 0.1}},
                     {{0, 1, 0.5}, {0, 2, 0.5}, {0, 3, 0.01}}),
      ElementsAre(DoubleNear(1, 0.05), DoubleNear(1, 0.05), DoubleNear(1, 0.05),
                  DoubleNear(0.1, 0.01)));
}

}  // namespace
}  // namespace afdo
