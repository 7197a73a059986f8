load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "merge",
    visibility = ["//afdo/cli:__pkg__"],
    deps = [
        "//afdo/cli/common",
        "//afdo/merge",
        "//afdo/merge/gcda",
        "//afdo/transform",
        "//third_party:json",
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
