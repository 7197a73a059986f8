load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "gcov_model",
    visibility = ["//:__subpackages__"],
    deps = [
        "//afdo/base",
        "//third_party:xxhash",
    ],
)

afdo_tests(
    name = "tests",
    tags = ["threads"],
    deps = [":gcov_model"],
)
