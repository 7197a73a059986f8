load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "analysis",
    visibility = ["//afdo:analysis_users"],
    deps = [
        "//afdo/binary",
        "//afdo/merge",
        "//afdo/merge/instr",
        "//afdo/transform",
    ],
)

afdo_tests(
    name = "tests",
    data = ["//testdata"],
    tags = ["threads"],
    deps = [":analysis"],
)
