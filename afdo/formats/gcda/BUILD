load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "gcda",
    visibility = [
        "//:__pkg__",
        "//afdo/analysis:__subpackages__",
        "//afdo/cli:__subpackages__",
        "//afdo/merge:__subpackages__",
        "//afdo/testing:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//afdo/io",
        "//gcov_model/gcda",
    ],
)

afdo_tests(
    name = "tests",
    data = ["//testdata"],
    tags = ["threads"],
    deps = [":gcda"],
)
