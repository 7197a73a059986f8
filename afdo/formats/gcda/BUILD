load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "gcda",
    visibility = ["//afdo:formats_users"],
    deps = [
        "//afdo/io",
        "//gcov_model/gcda",
    ],
)

afdo_tests(
    name = "tests",
    data = [
        "//testdata",
        "//tools/fuzz:notes",
    ],
    tags = ["threads"],
    deps = [":gcda"],
)
