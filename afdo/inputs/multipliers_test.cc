#include "afdo/inputs/multipliers.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace afdo {
namespace {

using ::testing::ElementsAre;
using ::testing::Optional;

TEST(MultipliersTest, SimpleFractionsGiveTheirLowestTerms) {
  EXPECT_THAT(WholeMultipliers({0.75, 0.25}), ElementsAre(3, 1));
  EXPECT_THAT(WholeMultipliers({0.1, 0.9, 0.25}), ElementsAre(2, 18, 5));
  EXPECT_THAT(WholeMultipliers({0.5}), ElementsAre(1));
  EXPECT_THAT(WholeMultipliers({1, 0x1p-30}), ElementsAre(0x1p30, 1));
}

TEST(MultipliersTest, AnyTwoKeepTheirRatio) {
  std::mt19937 random(1);
  for (size_t size = 2; size < 60; ++size) {
    std::vector<double> weights(size);
    for (double& weight : weights)
      weight = std::exp2(-std::uniform_real_distribution(0.0, 8.0)(random));
    const std::vector<double> whole = WholeMultipliers(weights);
    for (size_t i = 0; i < size; ++i) {
      EXPECT_EQ(whole[i], std::round(whole[i]));
      for (size_t j = 0; j < size; ++j)
        ASSERT_NEAR(whole[i] / whole[j] / (weights[i] / weights[j]), 1, 0.001);
    }
  }
}

TEST(MultipliersTest, AWeightTooLightToFitCountsOnce) {
  const std::vector<double> weights = {1, 0.5, 0x1p-64};
  const std::vector<double> samples = {1e6, 1e6, 1e6};
  EXPECT_FALSE(MultipliersFit(WholeMultipliers(weights), samples));
  EXPECT_THAT(CoarseMultipliers(weights, samples),
              Optional(ElementsAre(2048, 1024, 1)));
  EXPECT_FALSE(CoarseMultipliers(weights, {0x1p58, 0x1p58, 0x1p58}));
}

}  // namespace
}  // namespace afdo
