load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "merge",
    visibility = ["//afdo:merge_users"],
    deps = [
        "//afdo/formats",
        "//afdo/inputs",
        "//afdo/symbolize",
    ],
)

afdo_tests(
    name = "tests",
    tags = ["threads"],
    deps = [":merge"],
)
