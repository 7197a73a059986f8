load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "perf",
    visibility = ["//afdo:formats_users"],
    deps = [
        "//afdo/io",
        "//gcov_model",
    ],
)

afdo_tests(
    name = "tests",
    deps = [":perf"],
)
