load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "show",
    visibility = ["//afdo/cli:__pkg__"],
    deps = [
        "//afdo/cli/report",
        "//afdo/formats/pprof",
    ],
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
