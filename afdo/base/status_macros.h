#ifndef AFDO_BASE_STATUS_MACROS_H_
#define AFDO_BASE_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define AFDO_RETURN_IF_ERROR(expression) \
  AFDO_RETURN_VIA(AFDO_JOIN(afdo_status_, __COUNTER__), expression)

// AFDO_ASSIGN_OR_RETURN(const int size, SizeOf(path));
#define AFDO_ASSIGN_OR_RETURN(target, expression) \
  AFDO_ASSIGN_VIA(AFDO_JOIN(afdo_result_, __COUNTER__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): these take declarations.
#define AFDO_RETURN_VIA(status, expression)                              \
  do {                                                                   \
    if (absl::Status status = (expression); !status.ok()) return status; \
  } while (false)
#define AFDO_ASSIGN_VIA(result, target, expression) \
  auto result = (expression);                       \
  if (!result.ok()) return result.status();         \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)
#define AFDO_JOIN(a, b) AFDO_JOIN_EXPANDED(a, b)
#define AFDO_JOIN_EXPANDED(a, b) a##b

#endif  // AFDO_BASE_STATUS_MACROS_H_
