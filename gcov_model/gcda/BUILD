load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "gcda",
    visibility = ["//:__subpackages__"],
    deps = ["//gcov_model"],
)

afdo_tests(
    name = "tests",
    deps = [":gcda"],
)
