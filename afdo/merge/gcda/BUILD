load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "gcda",
    visibility = ["//afdo:merge_users"],
    deps = [
        "//afdo/formats/gcda",
        "//afdo/merge",
    ],
)

afdo_tests(
    name = "tests",
    data = ["//testdata"],
    tags = ["threads"],
    deps = [":gcda"],
)
