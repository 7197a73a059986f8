load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "symbolize",
    visibility = ["//afdo:symbolize_users"],
    deps = [
        "//afdo/binary",
        "//gcov_model",
    ],
)

afdo_tests(
    name = "tests",
    deps = [":symbolize"],
)
