load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "recordings",
    testonly = True,
    deps = ["//afdo/testing"],
)

# From recordings of programs that the tests build, through all three commands.
afdo_tests(
    name = "tests",
    data = [
        "//afdo/cli:programs",
        "//testdata",
    ],
    tags = ["threads"],
    deps = [
        ":recordings",
        "//third_party:json",
    ],
)
