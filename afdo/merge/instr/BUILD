load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "instr",
    visibility = ["//afdo:merge_users"],
    deps = [
        "//afdo/formats/instr",
        "//afdo/inputs",
    ],
)

afdo_tests(
    name = "tests",
    data = ["//testdata"],
    tags = ["threads"],
    deps = [":instr"],
)
