load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "merge",
    visibility = ["//afdo/cli:__pkg__"],
    deps = [
        "//afdo/cli/common",
        "//afdo/driver",
    ],
)

afdo_tests(
    name = "tests",
    data = [
        "//afdo/cli:afdo_merge",
        "//afdo/cli:afdo_show",
        "//testdata",
        "//tools/fuzz:corpus/gcda/stream",
    ],
    deps = ["//:gcov_model"],
)
