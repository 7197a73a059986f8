load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "diff",
    visibility = ["//afdo/cli:__pkg__"],
    deps = ["//afdo/cli/report"],
)

afdo_tests(
    name = "tests",
    data = [
        "//afdo/cli:programs",
        "//testdata",
    ],
    tags = ["threads"],
    deps = ["//third_party:json"],
)
