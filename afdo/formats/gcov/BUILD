load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "gcov",
    visibility = ["//afdo:formats_users"],
    deps = [
        "//afdo/formats:interface",
        "//third_party:zlib",
    ],
)

afdo_tests(
    name = "tests",
    deps = [":gcov"],
)
