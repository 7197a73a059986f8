load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "common",
    visibility = [
        "//afdo/cli:__subpackages__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//afdo/io",
        "//afdo/transform",
    ],
)

afdo_tests(
    name = "tests",
    deps = [":common"],
)
