#ifndef AFDO_TESTING_STATUS_MATCHERS_H_
#define AFDO_TESTING_STATUS_MATCHERS_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define ASSERT_OK(expression) ASSERT_THAT(expression, ::afdo::IsOk())
#define EXPECT_OK(expression) EXPECT_THAT(expression, ::afdo::IsOk())

namespace afdo {

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER(IsOk, "is OK") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).ok();
}

MATCHER_P(FailsWith, text, "fails with " + ::testing::PrintToString(text)) {
  *result_listener << StatusOf(arg);
  return !StatusOf(arg).ok() &&
         std::string(StatusOf(arg).message()).find(text) != std::string::npos;
}

// The value, for a step that a test does not expect to fail.
template <typename T>
T Unwrap(absl::StatusOr<T> result) {
  EXPECT_OK(result.status());
  return std::move(result).value();
}

}  // namespace afdo

#endif  // AFDO_TESTING_STATUS_MATCHERS_H_
